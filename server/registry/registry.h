#pragma once

#include <map>
#include <shared_mutex>
#include <string>
#include <vector>

#include "server/registry/stored_models.h"

namespace furrow {

inline constexpr size_t kDefaultCacheMib = 512;

// What can be said of a version without loading it.
struct Listing {
  VersionRecord
      record;  // of a built-in or mounted one, only the name, number, task and description
  Source source = Source::kStored;
  std::vector<std::string> aliases;
  std::string load_error;
};

Listing ListingOf(const Version& version, const Aliases& aliases);

// INVALID_ARGUMENT unless the version, which must have loaded, is a model of the task.
absl::Status CheckPredicts(const Version& version, std::string_view task);

// The models that a replica serves, by name and version: the built-in and mounted ones, which are
// fixed once it has started, and those of the store. An owner sees its own names, the built-ins and
// those of the shared owner. To an owner, a bare name that is no built-in's is one of its own.
// Thread-safe.
class Registry {
 public:
  explicit Registry(Store& store, size_t cache_bytes = kDefaultCacheMib << 20,
                    std::string shared_owner = "")
      : store_(store), shared_owner_(std::move(shared_owner)), stored_(store, cache_bytes) {}

  StoredModels& stored() const { return stored_; }

  // Adds a built-in or mounted version. One that failed to load is logged and kept as refused, and
  // is no error here. ALREADY_EXISTS if the name belongs to another source.
  absl::Status Add(Version version);

  // The reference with the full name that it means to the owner.
  std::string Qualify(std::string_view ref, std::string_view owner) const;

  // Whether the owner sees the name only because it is the shared owner's.
  bool IsSharedWith(std::string_view owner, std::string_view name) const {
    return !shared_owner_.empty() && !Owns(owner, name) && OwnerOf(name) == shared_owner_;
  }

  // A version that serves. For a fixed name the alias `default` is its highest version that loaded.
  absl::StatusOr<VersionPtr> Resolve(std::string_view ref,
                                     std::string_view owner = kAnyOwner) const;

  // The same without the store. Null if only the store can tell.
  absl::StatusOr<VersionPtr> ResolveInMemory(std::string_view ref, std::string_view owner) const;

  // The same for a call of one task, whose built-in an empty `ref` means.
  absl::StatusOr<VersionPtr> ResolveFor(std::string_view task, std::string_view ref,
                                        std::string_view owner) const;

  // FAILED_PRECONDITION for a name that is not the store's to change, and PERMISSION_DENIED for
  // one that is only shared with the owner.
  absl::Status CheckWritable(const std::string& name, std::string_view owner) const;

  // Never waits on the store.
  Listing Describe(const Version& version) const;

  // Up to `count` versions after the given one, by name and then by number, refused ones included.
  absl::StatusOr<std::vector<Listing>> List(const std::string& after_name, uint32_t after_number,
                                            size_t count, std::string_view owner) const;

  // Of the versions in memory.
  VersionCounts Counts() const;

 private:
  using Versions = std::map<uint32_t, VersionPtr>;

  // Null if the name is not a fixed one.
  absl::StatusOr<VersionPtr> ResolveFixed(const ModelRef& ref) const;
  bool IsBuiltinName(const std::string& name) const;
  // With its full name. NOT_FOUND if the owner may not see it.
  absl::StatusOr<ModelRef> ParseVisible(std::string_view ref, std::string_view owner) const;
  absl::Status NoSuchName(const std::string& name, std::string_view owner) const;
  absl::StatusOr<std::vector<Listing>> ListStored(const std::string& after_name,
                                                  uint32_t after_number, size_t count,
                                                  std::string_view owner) const;

  Store& store_;
  const std::string shared_owner_;  // empty for none
  mutable StoredModels stored_;     // loading on demand changes nothing that a caller can see
  mutable std::shared_mutex mutex_;
  std::map<std::string, Versions> fixed_;
};

}  // namespace furrow
