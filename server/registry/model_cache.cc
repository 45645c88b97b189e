#include "server/registry/model_cache.h"

#include <algorithm>
#include <mutex>
#include <set>

namespace furrow {
namespace {

// An estimate that errs high: a loaded model is a small multiple of its file, plus its containers.
size_t CostOf(const Version& version) { return 3 * version.file_bytes + (size_t{64} << 10); }

}  // namespace

VersionPtr ModelCache::Find(const ModelRef& ref) const {
  const std::shared_lock lock(mutex_);
  const auto named = names_.find(ref.name);
  if (named == names_.end()) return nullptr;
  const auto& entries = named->second.entries;
  const auto found = ref.version
                         ? std::ranges::find(entries, *ref.version,
                                             [](auto& one) { return one.second.version->number; })
                         : entries.find(ref.alias);
  if (found == entries.end()) return nullptr;
  const Entry& entry = found->second;
  if (entry.used.load(std::memory_order_relaxed) != era_) entry.used = era_;
  return entry.version;
}

ModelCache::Holding ModelCache::Of(const std::string& name) const {
  const std::shared_lock lock(mutex_);
  const auto named = names_.find(name);
  if (named == names_.end()) return {};
  Holding holding{named->second.aliases};
  for (const auto& [which, entry] : named->second.entries) holding.answers[which] = entry.version;
  return holding;
}

std::vector<std::string> ModelCache::Names() const {
  const std::shared_lock lock(mutex_);
  std::vector<std::string> names;
  names.reserve(names_.size());
  for (const auto& [name, held] : names_) names.push_back(name);
  return names;
}

VersionCounts ModelCache::Counts() const {
  const std::shared_lock lock(mutex_);
  VersionCounts counts;
  for (const auto& [name, held] : names_) {
    std::set<uint32_t> seen;
    for (const auto& [which, entry] : held.entries) {
      if (!seen.insert(entry.version->number).second) continue;
      ++(entry.version->model.ok() ? counts.serving : counts.refused);
    }
  }
  return counts;
}

void ModelCache::Put(const std::string& name, const Holding& holding) {
  // Freed after the lock, which calls are waiting for.
  std::vector<VersionPtr> dropped;
  const std::unique_lock lock(mutex_);
  ++era_;
  Name& held = names_[name];
  held.aliases = holding.aliases;
  for (const auto& [which, entry] : held.entries) {
    bytes_ -= CostOf(*entry.version);
    dropped.push_back(entry.version);
  }
  std::erase_if(held.entries,
                [&](const auto& one) { return !holding.answers.contains(one.first); });
  for (const auto& [which, version] : holding.answers) {
    const auto [place, added] = held.entries.try_emplace(which);
    if (added) place->second.used = era_;
    place->second.version = version;
    bytes_ += CostOf(*version);
  }
  if (held.entries.empty()) names_.erase(name);
  if (bytes_ > most_bytes_) Evict(dropped);
}

// Frees an eighth of the budget, so that the next loads need no search. What was just loaded stays
// even if it is larger than the budget, or each call would load it again.
void ModelCache::Evict(std::vector<VersionPtr>& dropped) {
  struct Place {
    uint64_t used;
    const std::string* name;
    const std::string* which;
  };
  std::vector<Place> places;
  for (const auto& [name, held] : names_) {
    for (const auto& [which, entry] : held.entries) {
      if (entry.used != era_) places.push_back({entry.used, &name, &which});
    }
  }
  std::ranges::sort(places, {}, &Place::used);
  for (const Place& place : places) {
    if (bytes_ <= most_bytes_ - most_bytes_ / 8) return;
    const auto named = names_.find(*place.name);
    const auto entry = named->second.entries.find(*place.which);
    bytes_ -= CostOf(*dropped.emplace_back(entry->second.version));
    named->second.entries.erase(entry);
    if (named->second.entries.empty()) names_.erase(named);
  }
}

}  // namespace furrow
