#pragma once

#include <atomic>
#include <map>
#include <shared_mutex>
#include <string>
#include <vector>

#include "server/registry/model_ref.h"
#include "server/registry/version.h"

namespace furrow {

// The stored versions that a replica holds in memory, under the references that calls have used.
// Past its budget it forgets the references that have gone unused the longest. Thread-safe, and no
// method waits for anything but another.
class ModelCache {
 public:
  // What is held for one name.
  struct Holding {
    Aliases aliases;                            // as the store last showed them
    std::map<std::string, VersionPtr> answers;  // by ModelRef::Which
  };

  explicit ModelCache(size_t most_bytes) : most_bytes_(most_bytes) {}

  // Null if it is not held. A version that is held under an alias is also found by its number.
  VersionPtr Find(const ModelRef& ref) const;

  Holding Of(const std::string& name) const;
  std::vector<std::string> Names() const;
  VersionCounts Counts() const;

  // Replaces all that is held for the name in one step.
  void Put(const std::string& name, const Holding& holding);

 private:
  struct Entry {
    VersionPtr version;
    mutable std::atomic<uint64_t> used = 0;
  };
  struct Name {
    Aliases aliases;
    std::map<std::string, Entry> entries;
  };

  void Evict(std::vector<VersionPtr>& dropped);

  const size_t most_bytes_;
  mutable std::shared_mutex mutex_;
  std::map<std::string, Name> names_;  // guarded by mutex_, as are the rest
  size_t bytes_ = 0;
  // Rises with each Put. That is the only time at which the order of use matters, and a call then
  // need not write to memory that all calls share.
  uint64_t era_ = 0;
};

}  // namespace furrow
