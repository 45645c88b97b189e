#include "engine/logs/ledger.h"

#include <utility>

#include "engine/logs/archive.h"
#include "engine/logs/track.h"

namespace furrow::logs {
namespace {

constexpr int64_t kLongestTurnMs = 120'000;
// Less is an implement lifted for a moment.
constexpr double kShortestTurnM = 5;

}  // namespace

void Ledger::Book(Activity activity, const Tally& tally, Track* track) {
  totals_[static_cast<size_t>(activity)] += tally;
  if (track != nullptr && !tally.empty()) track->Mark(activity, tally.from_ms, tally.to_ms);
}

void Ledger::Work(const Tally& tally, Track* track) {
  if (tally.empty()) return;
  const bool turned = worked_until_ms_ >= 0 && tally.from_ms - worked_until_ms_ <= kLongestTurnMs;
  if (turned && moved_.meters() >= kShortestTurnM) ++turns_;
  Book(turned ? Activity::kTurning : Activity::kTraveling, std::exchange(moved_, {}), track);
  Book(Activity::kWorking, tally, track);
  worked_until_ms_ = tally.to_ms;
}

void Ledger::Finish(Track* track) {
  Book(Activity::kTraveling, std::exchange(moved_, {}), track);
  worked_until_ms_ = -1;
}

void Ledger::Keep(Archive& archive) {
  for (Tally& total : totals_) total.Keep(archive);
  moved_.Keep(archive);
  archive.Counts(turns_);
  archive.Times(worked_until_ms_);
}

}  // namespace furrow::logs
