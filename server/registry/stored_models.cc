#include "server/registry/stored_models.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <limits>
#include <ranges>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

// How far back an alias looks for a version that loads.
constexpr size_t kMostFallbacks = 5;

// A replica that is further behind refreshes every name instead.
constexpr int64_t kMostChangesRead = 1000;

bool IsSame(const Change& a, const Change& b) { return a.id == b.id && a.time_ms == b.time_ms; }

}  // namespace

absl::StatusOr<std::unique_lock<std::timed_mutex>> StoredModels::TakeTurn(const std::string& name) {
  std::unique_lock turn(turns_[std::hash<std::string>()(name) % turns_.size()], sql::kPatience);
  if (turn) return turn;
  return absl::UnavailableError(Format("model %s is still loading; try again", name));
}

Change StoredModels::LastSeen() {
  const std::lock_guard lock(mutex_);
  return last_seen_;
}

absl::StatusOr<VersionPtr> StoredModels::Load(const std::string& name, uint32_t number) {
  return Load(name, number, cache_.Of(name));
}

absl::StatusOr<VersionPtr> StoredModels::Load(const std::string& name, uint32_t number,
                                              const Holding& held) {
  ASSIGN_OR_RETURN(std::optional<VersionRecord> record, store_.versions.Find(name, number));
  if (!record) return absl::NotFoundError(Format("model %s has no version %d", name, number));
  for (const auto& [which, version] : held.answers) {
    // The number alone would not do, as a store that is restored from a backup gives it again.
    if (version->record.file_blob == record->file_blob) return version;
  }
  const absl::StatusOr<std::string> file = store_.versions.ReadFile(*record);
  const bool lost = absl::IsNotFound(file.status()) || absl::IsDataLoss(file.status());
  if (!file.ok() && !lost) return file.status();
  auto model = file.ok() ? Model::Load(*file) : absl::DataLossError(file.status().message());
  if (!model.ok()) {
    const std::string message =
        Format("model %s@%d was refused: %s", name, number, model.status().message());
    spdlog::error("{}", message);
    model = absl::Status(model.status().code(), message);
  }
  auto version = std::make_shared<Version>(Version{name, number, Source::kStored, model});
  version->record = *std::move(record);
  version->file_bytes = model.ok() ? file->size() : 0;
  version->read_file = [this, self = version.get()] {
    return store_.versions.ReadFile(self->record);
  };
  return version;
}

// A refused version is held too, so that it is not read again for each call.
absl::Status StoredModels::Answer(const ModelRef& ref, const Holding& before, Holding& after) {
  if (ref.version) {
    ASSIGN_OR_RETURN(VersionPtr version, Load(ref.name, *ref.version, before));
    after.answers[ref.Which()] = std::move(version);
    return absl::OkStatus();
  }
  const auto alias = after.aliases.find(ref.alias);
  if (alias == after.aliases.end()) {
    return absl::NotFoundError(Format("model %s has no alias %s", ref.name, ref.alias));
  }
  for (const uint32_t number : alias->second | std::views::take(kMostFallbacks)) {
    absl::StatusOr<VersionPtr> version = Load(ref.name, number, before);
    if (absl::IsNotFound(version.status())) {
      return absl::UnavailableError(
          Format("model %s changed while it loaded; try again", ref.name));
    }
    RETURN_IF_ERROR(version.status());
    if ((*version)->model.ok()) {
      after.answers[ref.alias] = *version;
      break;
    }
    after.answers[std::to_string(number)] = *version;
    after.answers.try_emplace(ref.alias, *version);
  }
  return absl::OkStatus();
}

absl::StatusOr<VersionPtr> StoredModels::Resolve(const ModelRef& ref) {
  if (VersionPtr held = cache_.Find(ref)) return held;
  ASSIGN_OR_RETURN(const auto turn, TakeTurn(ref.name));
  if (VersionPtr held = cache_.Find(ref)) return held;

  const Change seen = LastSeen();
  const Holding before = cache_.Of(ref.name);
  Holding after = before;
  ASSIGN_OR_RETURN(after.aliases, store_.aliases.Of(ref.name));
  if (absl::Status status = Answer(ref, before, after); !status.ok()) {
    if (!absl::IsNotFound(status)) return status;
    ASSIGN_OR_RETURN(const uint32_t highest, store_.versions.Highest(ref.name));
    if (highest == 0) return nullptr;
    return absl::NotFoundError(Format("%s; its highest version is %d", status.message(), highest));
  }
  cache_.Put(ref.name, after);
  // Follow may have passed a change to this name while nothing was held for it.
  const std::lock_guard lock(mutex_);
  if (!IsSame(seen, last_seen_)) stale_.insert(ref.name);
  return after.answers.at(ref.Which());
}

absl::Status StoredModels::RefreshHeld(const std::string& name, const VersionPtr& at_hand) {
  ASSIGN_OR_RETURN(const auto turn, TakeTurn(name));
  const Holding before = cache_.Of(name);
  if (before.answers.empty()) return absl::OkStatus();
  Holding loaded = before;
  if (at_hand) loaded.answers[std::to_string(at_hand->number)] = at_hand;
  Holding after;
  ASSIGN_OR_RETURN(after.aliases, store_.aliases.Of(name));
  for (const auto& [which, old] : before.answers) {
    const absl::Status status = Answer({name, ParseVersion(which), which}, loaded, after);
    if (!status.ok() && !absl::IsNotFound(status)) return status;
    if (const auto now = after.answers.find(which); status.ok() && now->second != old) {
      spdlog::info("{}@{} is now version {}", name, which, now->second->number);
    }
  }
  cache_.Put(name, after);
  return absl::OkStatus();
}

absl::Status StoredModels::Refresh(const std::string& name, const VersionPtr& at_hand) {
  absl::Status status = RefreshHeld(name, at_hand);
  const std::lock_guard lock(mutex_);
  if (!status.ok()) stale_.insert(name);
  return status;
}

absl::Status StoredModels::NoteChanges() {
  const Change seen = LastSeen();
  ASSIGN_OR_RETURN(std::vector<Change> changes,
                   store_.changes.List("", std::numeric_limits<int64_t>::max(), 1, kAnyOwner));
  const Change latest = changes.empty() ? Change() : changes.front();
  if (IsSame(latest, seen)) return absl::OkStatus();
  const int64_t behind = latest.id - seen.id;
  if (behind > 0 && behind < kMostChangesRead) {
    ASSIGN_OR_RETURN(changes, store_.changes.List("", latest.id + 1, behind + 1, kAnyOwner));
  }
  // The record does not go on from where it was if lines have been erased or pruned since, or if
  // the store has been restored from a backup.
  const bool whole =
      behind > 0 && std::ssize(changes) == behind + 1 && IsSame(changes.back(), seen);
  if (whole) changes.pop_back();
  {
    const std::lock_guard lock(mutex_);
    last_seen_ = latest;
    if (whole) {
      for (const Change& change : changes) stale_.insert(change.name);
    } else {
      for (std::string& name : cache_.Names()) stale_.insert(std::move(name));
    }
  }
  const bool erased = std::ranges::count(changes, kEraseAction, &Change::action) > 0;
  return erased || !whole ? DropErased() : absl::OkStatus();
}

// An erasure's line names nothing. One read finds its models, where refreshing each of thousands of
// names would take seconds.
absl::Status StoredModels::DropErased() {
  ++erasures_;
  const std::vector<std::string> held = cache_.Names();
  if (held.empty()) return absl::OkStatus();
  const absl::StatusOr<sql::Rows> stored =
      store_.database.Query("SELECT DISTINCT name FROM furrow_versions ORDER BY name", {});
  const std::lock_guard lock(mutex_);
  if (!stored.ok()) {
    stale_.insert(held.begin(), held.end());
    return stored.status();
  }
  const auto name_of = [](const sql::Record& row) -> const std::string& { return row.Text(0); };
  for (const std::string& name : held) {
    if (std::ranges::binary_search(*stored, name, {}, name_of)) continue;
    cache_.Put(name, {});
    stale_.insert(name);  // in case a call is putting it back
  }
  return absl::OkStatus();
}

absl::Status StoredModels::Follow() {
  RETURN_IF_ERROR(NoteChanges());
  std::unique_lock lock(mutex_);
  std::set<std::string> stale = std::exchange(stale_, {});
  lock.unlock();
  absl::Status status;
  // If the store has just gone down, each further name could take as long to fail.
  while (!stale.empty() && !absl::IsUnavailable(status)) {
    status.Update(Refresh(stale.extract(stale.begin()).value()));
  }
  lock.lock();
  stale_.merge(stale);
  return status;
}

}  // namespace furrow
