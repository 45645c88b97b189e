#include "server/rollouts/rollouts.h"

#include <sched.h>
#include <spdlog/spdlog.h>

#include "engine/data/status_macros.h"
#include "server/rollouts/tally.h"
#include "server/threads/periodic.h"

namespace furrow {
namespace {

absl::StatusOr<std::unique_lock<std::timed_mutex>> AwaitLock(std::timed_mutex& mutex) {
  std::unique_lock lock(mutex, sql::kPatience);
  if (lock) return lock;
  return absl::UnavailableError("the store is slow to answer; try again");
}

// The whole tally, or an empty one if the rollout has ended.
absl::StatusOr<Tally> AddToStore(sql::Session& session, const RolloutRecord& rollout,
                                 const TrialFindings& findings) {
  // This bounds the hashes that are kept. A truth seldom comes again after so many others.
  constexpr size_t kTruthsRemembered = 100'000;
  ASSIGN_OR_RETURN(const std::optional<std::string> bytes, LockTally(session, rollout));
  Tally tally;
  if (!bytes) return tally;
  if (!tally.ParseFromString(*bytes)) tally.Clear();  // a damaged tally starts again
  const size_t truths_before = TruthsIn(tally);
  AddTally(findings.calls, tally);
  for (const auto& [hash, truth] : findings.truths) {
    ASSIGN_OR_RETURN(const bool fresh, NoteTruth(session, rollout.name, hash));
    if (fresh) AddTally(truth, tally);
  }
  if (TruthsIn(tally) / kTruthsRemembered > truths_before / kTruthsRemembered) {
    RETURN_IF_ERROR(ForgetTruths(session, rollout.name));
  }
  RETURN_IF_ERROR(SaveTally(session, rollout.name, tally.SerializeAsString()));
  return tally;
}

}  // namespace

TrialPtr Rollouts::Find(std::string_view name) const {
  if (!any_.load(std::memory_order_relaxed)) return nullptr;
  const std::shared_lock lock(mutex_);
  const auto found = trials_.find(name);
  return found == trials_.end() ? nullptr : found->second;
}

std::vector<TrialPtr> Rollouts::All() const {
  std::vector<TrialPtr> all;
  const std::shared_lock lock(mutex_);
  for (const auto& [name, trial] : trials_) all.push_back(trial);
  return all;
}

TrialPtr Rollouts::For(std::string_view ref, const Version& serving) const {
  if (serving.source != Source::kStored) return nullptr;
  TrialPtr trial = Find(serving.name);
  if (trial == nullptr || trial->record().serving != serving.number) return nullptr;
  const size_t at = ref.find('@');
  const std::string_view alias = at == std::string_view::npos ? kDefaultAlias : ref.substr(at + 1);
  return alias == trial->record().alias ? trial : nullptr;
}

TrialPtr Rollouts::Load(const std::string& name) const {
  TrialPtr trial = Find(name);
  if (trial == nullptr || trial->loaded()) return trial;
  const auto serving = registry_.Resolve(Format("%s@%d", name, trial->record().serving));
  if (!serving.ok()) return trial;
  const auto candidate = registry_.Resolve(Format("%s@%d", name, trial->record().candidate));
  if (candidate.ok()) trial->Load(*serving, *candidate);
  return trial;
}

VersionPtr Rollouts::ChooseForJob(std::string_view ref, VersionPtr serving,
                                  const StickyKeys& keys) const {
  Load(serving->name);
  const TrialPtr trial = For(ref, *serving);
  if (trial != nullptr && trial->Takes(keys)) return trial->candidate();
  return serving;
}

void Rollouts::RecordJob(const Version& answered, const std::function<TrialQuery()>& make) const {
  const TrialPtr trial = answered.source == Source::kStored ? Load(answered.name) : nullptr;
  if (trial == nullptr) return;
  trial->CountAnswer(answered);
  trial->OfferJob(make());
}

absl::Status Rollouts::Refresh() {
  ASSIGN_OR_RETURN(const auto refreshing, AwaitLock(refreshing_));
  ASSIGN_OR_RETURN(std::vector<RolloutRecord> running, RunningRollouts(store_.database));
  Trials trials;
  for (RolloutRecord& record : running) {
    TrialPtr& trial = trials[record.name];
    trial = Find(record.name);
    if (trial == nullptr || trial->record().id != record.id ||
        trial->record().create_ms != record.create_ms) {
      trial = std::make_shared<Trial>(std::move(record), queued_lines_);
    } else {
      trial->SetShare(record);
    }
  }
  const std::unique_lock lock(mutex_);
  trials_.swap(trials);
  any_ = !trials_.empty();
  return absl::OkStatus();
}

absl::Status Rollouts::Follow() {
  const Change latest = registry_.stored().LastSeen();
  if (latest.id != followed_.id || latest.time_ms != followed_.time_ms) {
    RETURN_IF_ERROR(Refresh());
    followed_ = latest;
  }
  for (const TrialPtr& trial : All()) {
    const RolloutRecord& record = trial->record();
    if (trial->loaded()) continue;
    if (registry_.stored().cache().Find({record.name, record.serving})) Load(record.name);
  }
  return absl::OkStatus();
}

absl::Status Rollouts::Withdraw(const RolloutRecord& rollout, const std::string& reason) {
  RETURN_IF_ERROR(store_.database.Write([&](sql::Transaction& transaction) {
    return EndRolloutIn(transaction, rollout, rollout_state::kWithdrawn, "furrow", reason);
  }));
  spdlog::warn("the canary {}@{} was withdrawn: {}", rollout.name, rollout.candidate, reason);
  return Refresh();
}

absl::Status Rollouts::ReportSome(std::span<const TrialPtr> trials) {
  std::vector<std::pair<Trial*, TrialFindings>> reports;
  for (const TrialPtr& trial : trials) {
    if (auto findings = trial->Take()) reports.emplace_back(trial.get(), *std::move(findings));
  }
  if (reports.empty()) return absl::OkStatus();
  std::vector<std::pair<Trial*, std::string>> worse;
  absl::Status status = store_.database.WriteApart([&](sql::Transaction& transaction) {
    for (const auto& [trial, findings] : reports) {
      ASSIGN_OR_RETURN(const Tally tally, AddToStore(transaction.sql, trial->record(), findings));
      const std::string reason = trial->is_canary() ? WhyWorse(tally) : "";
      if (!reason.empty()) worse.emplace_back(trial, reason);
    }
    return absl::OkStatus();
  });
  if (!status.ok()) {
    for (const auto& [trial, findings] : reports) trial->PutBack(findings);
    return status;
  }
  for (const auto& [trial, reason] : worse) status.Update(Withdraw(trial->record(), reason));
  return status;
}

absl::Status Rollouts::Report(const std::string& name) {
  constexpr size_t kTrialsPerWrite = 50;
  std::vector<TrialPtr> trials = name.empty() ? All() : std::vector{Find(name)};
  std::erase(trials, nullptr);
  // They are in order of name, so that two replicas never wait for each other's rows.
  for (std::span<const TrialPtr> rest = trials; !rest.empty();) {
    const auto some = rest.first(std::min(rest.size(), kTrialsPerWrite));
    rest = rest.subspan(some.size());
    ASSIGN_OR_RETURN(const auto reporting, AwaitLock(reporting_));
    RETURN_IF_ERROR(ReportSome(some));
  }
  return absl::OkStatus();
}

std::jthread Rollouts::StartComparing() {
  // A container's quota counts idle time too, so this takes at most a quarter of one core.
  constexpr std::chrono::milliseconds kPause(100);
  constexpr double kSecondsPerPause = 0.025;
  return std::jthread([this, kPause, kSecondsPerPause](const std::stop_token& stop) {
    const sched_param none{};
    sched_setscheduler(0, SCHED_IDLE, &none);
    const auto abandoned = [&] { return stop.stop_requested(); };
    std::deque<TrialPtr> round;  // those whose turn is still to come
    double credit_s = 0;
    while (Pause(stop, kPause)) {
      credit_s = std::min(credit_s, 0.0) + kSecondsPerPause;
      while (credit_s > 0 && queued_lines_ > 0 && !abandoned()) {
        const double began = ThreadSeconds();
        if (round.empty()) std::ranges::move(All(), std::back_inserter(round));
        if (round.empty()) break;
        round.front()->CompareCall(abandoned);
        round.pop_front();
        credit_s -= ThreadSeconds() - began;
      }
      if (queued_lines_ == 0) round.clear();
    }
  });
}

}  // namespace furrow
