#pragma once

#include <map>
#include <shared_mutex>
#include <thread>

#include "server/registry/registry.h"
#include "server/rollouts/trial.h"

namespace furrow {

// The running rollouts that a replica takes part in. Each replica adds what it sees to the store's
// tally, and whichever finds a canary clearly worse withdraws it. Thread-safe.
class Rollouts {
 public:
  // Both must outlive it.
  Rollouts(Store& store, const Registry& registry) : store_(store), registry_(registry) {}

  // The trial that a call is in, if it named `ref` and that gave `serving`. Null if there is none,
  // as for a call that names a version. Never waits on the store.
  TrialPtr For(std::string_view ref, const Version& serving) const;

  // The next three may wait on the store.

  // Loads both versions of the name's trial, if it has one; null if not.
  TrialPtr Load(const std::string& name) const;

  // The version that a logged job is compared with, given the one that `ref` resolved to.
  VersionPtr ChooseForJob(std::string_view ref, VersionPtr serving, const StickyKeys& keys) const;

  // For a job that has ended. `make` runs only if the name is on trial.
  void RecordJob(const Version& answered, const std::function<TrialQuery()>& make) const;

  // Reads the rollouts again if the store has changed, and loads those whose serving version is in
  // use here. For one thread, a few times a second.
  absl::Status Follow();
  // Reads them now.
  absl::Status Refresh();

  // Adds this replica's findings to the store, and withdraws the canaries that are clearly worse.
  // An empty name means all.
  absl::Status Report(const std::string& name = "");

  // A thread that compares the queued calls, on cores that would otherwise be idle.
  [[nodiscard]] std::jthread StartComparing();

 private:
  using Trials = std::map<std::string, TrialPtr, std::less<>>;

  TrialPtr Find(std::string_view name) const;
  std::vector<TrialPtr> All() const;
  absl::Status ReportSome(std::span<const TrialPtr> trials);
  absl::Status Withdraw(const RolloutRecord& rollout, const std::string& reason);

  Store& store_;
  const Registry& registry_;
  std::atomic<size_t> queued_lines_ = 0;
  std::atomic<bool> any_ = false;  // spares most calls the lock
  std::timed_mutex refreshing_;    // so that an older reading never replaces a newer
  std::timed_mutex reporting_;     // so that a report is in the store when the next returns
  Change followed_;
  mutable std::shared_mutex mutex_;
  Trials trials_;  // guarded by mutex_
};

}  // namespace furrow
