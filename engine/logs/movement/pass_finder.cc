#include "engine/logs/movement/pass_finder.h"

#include <algorithm>
#include <utility>

#include "engine/logs/token/archive.h"

namespace furrow::logs {
namespace {

// How many runs before and after it a run is compared with.
constexpr int64_t kNeighbors = 5;

constexpr double kShortestPassM = 20;
// Nobody travels far at under 11 km/h.
constexpr double kSlowestTravelMPerS = 3;
constexpr double kMostAboveUsualSpeed = 1.6;

// From beyond a fix's error, to two passes of the widest booms.
constexpr double kNearestNeighborM = 4;
constexpr double kFarthestNeighborM = 120;

// How far from its passes a machine maneuvers, and for how long at a time. Chosen on six days of
// wheat harvesters; docs/methods/machine-logs.md has the scores on six others.
constexpr double kHeadlandM = 40;
constexpr double kLongestManeuverM = 400;

// A loader's runs in a yard are shorter, fan out, or go over the same ground again.
constexpr double kShortestSwathM = 40;
constexpr double kSwathSine = 0.03;  // 2 degrees
constexpr double kNarrowestSwathM = 0.7;

// A bend is cut where it heads 45 degrees off its chord, so that the chord still stands for it.
constexpr double kShortestBendM = 40;
constexpr double kBendCosine = 0.7;

}  // namespace

// The median over time, so that the slow runs, which are the work, weigh most.
double PassFinder::UsualSpeed() const {
  std::vector<std::pair<double, double>> speeds;
  double seconds = 0;
  for (const StraightRun& run : runs_) {
    if (!(run.Speed() >= 0)) continue;
    seconds += speeds.emplace_back(run.Speed(), run.tally.seconds()).second;
  }
  std::ranges::sort(speeds);
  double below = 0;
  for (const auto& [speed, own_seconds] : speeds) {
    below += own_seconds;
    if (below >= seconds / 2) return speed;
  }
  return 0;
}

bool PassFinder::LiesBesideTwo(const StraightRun& run, double most_sine) const {
  std::optional<double> first_m;
  return std::ranges::any_of(runs_, [&](const StraightRun& other) {
    const double left_m = run.LeftOffset(other).value_or(0);
    const bool near =
        std::abs(left_m) >= kNearestNeighborM && std::abs(left_m) <= kFarthestNeighborM;
    if (!near || run.SineTo(other) > most_sine) return false;
    if (!first_m) first_m = left_m;
    return std::abs(left_m - *first_m) >= kNearestNeighborM;
  });
}

bool PassFinder::IsPass(size_t index) const {
  const StraightRun& run = runs_[index];
  if (index > 0) {
    const StraightRun& before = runs_[index - 1];
    if (run.Retraces(before)) return false;
    if (index + 1 < runs_.size() && run.Joins(before, runs_[index + 1])) return false;
  }
  if (run.Speed() > kMostAboveUsualSpeed * UsualSpeed()) return false;
  return run.Speed() <= kSlowestTravelMPerS || LiesBesideTwo(run, /*most_sine=*/1);
}

bool PassFinder::IsSwath(const StraightRun& run) const {
  const auto overlies = [&](const StraightRun& other) {
    return &other != &run && std::abs(run.LeftOffset(other).value_or(kAbsent)) < kNarrowestSwathM;
  };
  return run.Length() >= kShortestSwathM && LiesBesideTwo(run, kSwathSine) &&
         std::ranges::none_of(runs_, overlies);
}

bool PassFinder::IsInField(Offset from, Offset to) const {
  return std::ranges::all_of(std::array{from, (from + to) * 0.5, to}, [&](Offset place) {
    for (size_t index = 0; index < runs_.size(); ++index) {
      if (runs_[index].DistanceTo(place) <= kHeadlandM && IsPass(index)) return true;
    }
    return false;
  });
}

// Only an approach's ends are kept. One that is short and slow cannot have been far between them.
void PassFinder::BookApproach(const Tally& approach, Offset from, Offset to, Ledger& ledger) const {
  const double most_m = std::min(kLongestManeuverM, kSlowestTravelMPerS * approach.seconds());
  ledger.Move(approach, approach.meters() <= most_m && IsInField(from, to));
}

void PassFinder::BookNext(Ledger& ledger, Track* track) {
  const auto index = static_cast<size_t>(booked_);
  StraightRun& run = runs_[index];
  const Offset start = index > 0 ? runs_[index - 1].to : Offset();
  BookApproach(std::exchange(run.approach, {}), start, run.from, ledger);
  if (IsPass(index)) {
    ledger.Work(run.tally, track);
    passes_m_ += run.tally.meters();
    if (IsSwath(run)) swaths_m_ += run.tally.meters();
  } else {
    ledger.Move(run.tally, IsInField(run.from, run.to));
  }
  if (booked_ < kNeighbors) {
    ++booked_;
  } else {
    runs_.erase(runs_.begin());
  }
}

void PassFinder::CloseRun(Ledger& ledger, Track* track) {
  if (open_.tally.empty()) return;
  if ((open_.Length() >= kShortestPassM || open_is_sequel_) && open_.Speed() <= kFastestPassMPerS) {
    runs_.push_back(std::exchange(open_, {}));
    if (std::ssize(runs_) - booked_ > kNeighbors) BookNext(ledger, track);
  } else {
    open_.approach += std::exchange(open_.tally, {});
  }
}

void PassFinder::Take(const Stroke& stroke, Ledger& ledger, Track* track) {
  const bool continues = stroke.continues && !open_.tally.empty();
  const Offset chord = open_.Chord();
  const Offset heading = stroke.to - stroke.from;
  const bool bent = chord.Length() > kShortestBendM &&
                    chord.Dot(heading) < kBendCosine * chord.Length() * heading.Length();
  if (!continues || bent) {
    CloseRun(ledger, track);
    open_.from = stroke.from;
    open_is_sequel_ = continues;
  }
  (stroke.straight ? open_.tally : open_.approach) += stroke.tally;
  open_.to = stroke.to;
}

[[gnu::noinline]] void PassFinder::Add(const Tally& tally, Offset move, Ledger& ledger,
                                       Track* track) {
  std::vector<Stroke> strokes;
  straights_.Add(tally, move, strokes);
  for (const Stroke& stroke : strokes) Take(stroke, ledger, track);
}

[[gnu::noinline]] void PassFinder::Finish(Ledger& ledger, Track* track) {
  std::vector<Stroke> strokes;
  straights_.Finish(strokes);
  for (const Stroke& stroke : strokes) Take(stroke, ledger, track);
  CloseRun(ledger, track);
  while (booked_ < std::ssize(runs_)) BookNext(ledger, track);
  BookApproach(open_.approach, runs_.empty() ? Offset() : runs_.back().to, open_.to, ledger);
  open_ = {};
  open_is_sequel_ = false;
  runs_.clear();
  booked_ = 0;
}

void PassFinder::Serialize(Archive& archive) {
  straights_.Serialize(archive);
  open_.Serialize(archive);
  archive.Flag(open_is_sequel_);
  archive.List(runs_, 2 * kNeighbors, [&](StraightRun& run) { run.Serialize(archive); });
  archive.Integer(booked_, 0, kNeighbors);
  archive.Require(booked_ <= std::ssize(runs_) && std::ssize(runs_) - booked_ <= kNeighbors);
  if (archive.version() >= 2) archive.Amounts(passes_m_, swaths_m_);
}

}  // namespace furrow::logs
