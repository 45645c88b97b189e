#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <shared_mutex>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/model/model.h"

namespace furrow {

enum class Source { kBuiltin, kMounted };

// One version of a name: a model that serves, or the reason why its file was refused.
struct Version {
  std::string name;
  uint32_t number = 0;
  Source source = Source::kMounted;
  absl::StatusOr<std::shared_ptr<const Model>> model;
};

// The models that a replica knows, by name and version. Thread-safe. A call holds its Version for
// as long as it needs, whatever happens to the registry meanwhile.
class Registry {
 public:
  // A model that failed to load is logged and kept as refused, and is no error here. ALREADY_EXISTS
  // if the name belongs to another source.
  absl::Status Add(const std::string& name, uint32_t number, Source source,
                   absl::StatusOr<std::shared_ptr<const Model>> model);

  // A version that serves. The alias `default` is the name's highest version that loaded.
  absl::StatusOr<std::shared_ptr<const Version>> Resolve(std::string_view ref) const;

  bool IsDefault(const Version& version) const;

  // Up to `count` versions after the given one, by name and then by number, refused ones included.
  std::vector<std::shared_ptr<const Version>> List(const std::string& after_name,
                                                   uint32_t after_number, size_t count) const;

 private:
  using Versions = std::map<uint32_t, std::shared_ptr<const Version>>;

  absl::Status NoSuchName(const std::string& name) const;

  mutable std::shared_mutex mutex_;
  std::map<std::string, Versions> names_;
};

}  // namespace furrow
