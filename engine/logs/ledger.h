#pragma once

#include "engine/logs/activity.h"
#include "engine/logs/tally.h"

namespace furrow::logs {

class Track;

// A job's totals by activity. It tells turning from traveling: a turn is a break of at most two
// minutes between working spells.
class Ledger {
 public:
  // Both must be called in the order of time. `track` may be null.
  void Work(const Tally& tally, Track* track);
  void Move(const Tally& tally) { moved_ += tally; }

  // For the time that is idle or unknown, in any order.
  void Book(Activity activity, const Tally& tally, Track* track);

  // At a gap or the job's end.
  void Finish(Track* track);

  const Tally& Total(Activity activity) const { return totals_[static_cast<size_t>(activity)]; }
  int64_t turns() const { return turns_; }

  void Keep(Archive& archive);

 private:
  std::array<Tally, kActivityNames.size()> totals_;
  int64_t turns_ = 0;
  Tally moved_;  // since the last work
  int64_t worked_until_ms_ = -1;
};

}  // namespace furrow::logs
