#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <set>

#include "server/registry/model_cache.h"
#include "server/store/store.h"

namespace furrow {

// The store's versions, as one replica serves them. A reference is loaded by the first call that
// uses it, and later calls never wait on the store: when its alias moves, the new version is loaded
// elsewhere and then swapped in. Thread-safe.
class StoredModels {
 public:
  StoredModels(Store& store, size_t most_bytes) : store_(store), cache_(most_bytes) {}

  const ModelCache& cache() const { return cache_; }

  // Null if the name has no version. If an alias points at a version that is refused, the last one
  // that it pointed at and that loads answers for it.
  absl::StatusOr<VersionPtr> Resolve(const ModelRef& ref);

  // One version, which may be a refused one, without keeping it in memory.
  absl::StatusOr<VersionPtr> Load(const std::string& name, uint32_t number);

  // Brings what is held for a name up to date now. On an error Follow tries again. A version of
  // that name that the caller has `at_hand` is not loaded again.
  absl::Status Refresh(const std::string& name, const VersionPtr& at_hand = nullptr);

  // Refreshes the names that have changed since the last call. For one thread, a few times a
  // second. On an error all that is held goes on serving.
  absl::Status Follow();
  // The latest change that Follow has read.
  Change LastSeen();

  // Rises whenever Follow finds that an owner was erased, or may have been. Whoever else caches
  // owners' data drops it then.
  uint64_t erasures() const { return erasures_; }

 private:
  using Holding = ModelCache::Holding;

  absl::StatusOr<std::unique_lock<std::timed_mutex>> TakeTurn(const std::string& name);
  absl::StatusOr<VersionPtr> Load(const std::string& name, uint32_t number, const Holding& held);
  absl::Status Answer(const ModelRef& ref, const Holding& before, Holding& after);
  absl::Status RefreshHeld(const std::string& name, const VersionPtr& at_hand);
  absl::Status DropErased();
  absl::Status NoteChanges();

  Store& store_;
  ModelCache cache_;
  // One name is read from the store by one thread at a time, so that a cold model loads once and an
  // older reading never replaces a newer.
  std::array<std::timed_mutex, 64> turns_;
  std::atomic<uint64_t> erasures_ = 0;

  std::mutex mutex_;
  Change last_seen_;  // guarded by mutex_, as is stale_
  std::set<std::string> stale_;
};

}  // namespace furrow
