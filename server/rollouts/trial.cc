#include "server/rollouts/trial.h"

#include <utility>

#include "engine/data/text.h"
#include "server/rollouts/tally.h"

namespace furrow {
namespace {

// These bound the memory of waiting rows to some tens of MB, and keep a busy rollout from taking
// all the room. A call also counts for the size of its empty tables.
constexpr size_t kLinesPerCall = 10;
constexpr size_t kMostLinesOfOne = 10'000;
constexpr size_t kMostLinesOfAll = 100'000;
constexpr size_t kMostQueuedJobs = 1'000;

}  // namespace

void Trial::Load(VersionPtr serving, VersionPtr candidate) {
  std::call_once(loading_, [&] {
    serving_ = std::move(serving);
    candidate_ = std::move(candidate);
    loaded_ = true;
  });
}

void Trial::SetShare(const RolloutRecord& now) {
  share_ppm_ = now.share_ppm;
  if (now.sticky_by == sticky::kMachine) sticky_by_ = &StickyKeys::machine;
  if (now.sticky_by == sticky::kSite) sticky_by_ = &StickyKeys::site;
  if (now.sticky_by == sticky::kCaller) sticky_by_ = &StickyKeys::caller;
}

bool Trial::Takes(const StickyKeys& keys) const {
  if (!is_canary() || !loaded_) return false;
  const std::string_view key = keys.*sticky_by_.load();
  // With the rollout's id, so that the same machines do not try every canary.
  const uint64_t draw = StableHash(Format("%d %s", record_.id, key.empty() ? keys.caller : key));
  return std::cmp_less(draw % kWholeSharePpm, share_ppm_.load());
}

void Trial::CountAnswer(const Version& answered) {
  if (answered.number == record_.serving) ++serving_calls_;
  if (answered.number == record_.candidate) ++candidate_calls_;
}

void Trial::OfferCall(size_t lines, const std::function<TrialQuery()>& make) {
  if (!loaded_ || queued_lines_ >= kMostLinesOfOne || all_queued_lines_ >= kMostLinesOfAll) {
    return ShedCall();
  }
  QueuedCall call{lines + kLinesPerCall, make()};
  const std::unique_lock lock(calls_mutex_, std::try_to_lock);
  if (!lock) return ShedCall();
  queued_lines_ += call.lines;
  all_queued_lines_ += call.lines;
  calls_.push_back(std::move(call));
}

void Trial::OfferJob(TrialQuery ask) {
  const std::lock_guard lock(jobs_mutex_);
  if (!loaded_ || jobs_.size() >= kMostQueuedJobs) return ShedCall();
  jobs_.push_back(std::move(ask));
}

TrialFindings Trial::CompareNow(const TrialQuery& ask, const std::function<bool()>& abandoned) {
  return Compare(ask, **serving_->model, **candidate_->model, ++comparisons_ % 2 == 0, abandoned);
}

void Trial::CompareCall(const std::function<bool()>& abandoned) {
  if (queued_lines_ == 0) return;
  std::unique_lock lock(calls_mutex_);
  if (calls_.empty()) return;
  const QueuedCall call = std::move(calls_.front());
  calls_.pop_front();
  lock.unlock();
  queued_lines_ -= call.lines;
  all_queued_lines_ -= call.lines;
  PutBack(CompareNow(call.ask, abandoned));
}

void Trial::PutBack(const TrialFindings& findings) {
  const std::lock_guard lock(findings_mutex_);
  findings_.Add(findings);
}

std::optional<TrialFindings> Trial::Take() {
  std::unique_lock jobs_lock(jobs_mutex_);
  const std::vector<TrialQuery> jobs = std::exchange(jobs_, {});
  jobs_lock.unlock();
  TrialFindings found;
  Tally& calls = found.calls;
  calls.mutable_serving()->set_answered_calls(serving_calls_.exchange(0));
  calls.mutable_candidate()->set_answered_calls(candidate_calls_.exchange(0));
  calls.set_fallback_calls(fallback_calls_.exchange(0));
  calls.set_shed_calls(shed_calls_.exchange(0));
  for (const TrialQuery& job : jobs) found.Add(CompareNow(job, [] { return false; }));
  const std::lock_guard lock(findings_mutex_);
  found.Add(std::exchange(findings_, {}));
  const uint64_t events = calls.serving().answered_calls() + calls.candidate().answered_calls() +
                          calls.compared_calls() + calls.shed_calls() + calls.fallback_calls();
  if (events == 0) return std::nullopt;
  return found;
}

}  // namespace furrow
