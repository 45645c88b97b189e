#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "server/rollouts/comparison.h"
#include "server/store/rollouts.h"

namespace furrow {

namespace sticky {
inline constexpr std::string_view kMachine = "machine";
inline constexpr std::string_view kSite = "site";
inline constexpr std::string_view kCaller = "caller";
}  // namespace sticky

// What a canary's share is drawn by. Where the one that it sticks by is empty, the caller stands
// in.
struct StickyKeys {
  std::string_view machine;
  std::string_view site;
  std::string_view caller;
};

// A running rollout, as one replica takes part in it. Thread-safe. What calls use never waits, as
// the thread that compares may be kept off the cores while it holds a lock.
class Trial {
 public:
  // `queued_lines` counts the rows and days that wait in all of a replica's trials.
  Trial(RolloutRecord record, std::atomic<size_t>& queued_lines)
      : record_(std::move(record)), all_queued_lines_(queued_lines) {
    SetShare(record_);
  }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() { all_queued_lines_ -= queued_lines_; }

  // As it was when this replica first saw it.
  const RolloutRecord& record() const { return record_; }

  void SetShare(const RolloutRecord& now);
  bool is_canary() const { return share_ppm_ > 0; }

  // Until both versions are there, the serving one answers every call and none is compared.
  bool loaded() const { return loaded_; }
  void Load(VersionPtr serving, VersionPtr candidate);
  const VersionPtr& serving() const { return serving_; }
  const VersionPtr& candidate() const { return candidate_; }

  // Whether the candidate answers. Raising the share keeps all who were in it.
  bool Takes(const StickyKeys& keys) const;

  void CountAnswer(const Version& answered);
  void CountFallback() { ++fallback_calls_; }

  // Queues a call of so many rows and days for CompareCall, or sheds it. Only then does `make` run.
  void OfferCall(size_t lines, const std::function<TrialQuery()>& make);
  void ShedCall() { ++shed_calls_; }

  // A logged job is one row and has a truth, so it waits for Take, which no load holds up.
  void OfferJob(TrialQuery ask);

  // The one that has waited longest, if any.
  void CompareCall(const std::function<bool()>& abandoned);

  // All that was found since the last time; nullopt if nothing happened.
  std::optional<TrialFindings> Take();
  void PutBack(const TrialFindings& findings);

 private:
  struct QueuedCall {
    size_t lines;
    TrialQuery ask;
  };

  TrialFindings CompareNow(const TrialQuery& ask, const std::function<bool()>& abandoned);

  const RolloutRecord record_;
  std::atomic<int64_t> share_ppm_ = 0;
  std::atomic<std::string_view StickyKeys::*> sticky_by_ = &StickyKeys::caller;
  std::once_flag loading_;
  std::atomic<bool> loaded_ = false;
  VersionPtr serving_;
  VersionPtr candidate_;

  std::atomic<uint64_t> serving_calls_ = 0;
  std::atomic<uint64_t> candidate_calls_ = 0;
  std::atomic<uint64_t> fallback_calls_ = 0;
  std::atomic<uint64_t> shed_calls_ = 0;
  std::atomic<uint64_t> comparisons_ = 0;

  std::atomic<size_t>& all_queued_lines_;
  std::atomic<size_t> queued_lines_ = 0;
  std::mutex calls_mutex_;
  std::deque<QueuedCall> calls_;
  std::mutex jobs_mutex_;
  std::vector<TrialQuery> jobs_;
  std::mutex findings_mutex_;
  TrialFindings findings_;
};

using TrialPtr = std::shared_ptr<Trial>;

}  // namespace furrow
