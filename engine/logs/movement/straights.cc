#include "engine/logs/movement/straights.h"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/logs/token/archive.h"

namespace furrow::logs {
namespace {

// These were tuned on the harvester's logs; docs/methods/machine-logs.md has the scores.
constexpr double kStrokeM = 2;
constexpr double kWindowM = 20;
constexpr double kLeastToleranceM = 0.5;
// A machine drives on for about its own length after the implement is lifted, before it turns.
constexpr double kRunOutM = 6;

constexpr size_t kMostStepsHeld = 12;

// Turns wobble too, so the noise is taken from the lowest third of the wobbles, which for a normal
// error lies at 0.53 of its standard deviation. The tolerance is three of those.
constexpr size_t kWobbles = 24;
constexpr double kToleranceInWobbles = 3 / 0.53;
constexpr double kMostToleranceM = 4;

// Steered circles, as under a center pivot, down to a radius of 35 m. No turn is so wide and so
// even.
constexpr double kMostBulgeM = 1.6;
constexpr double kArcToleranceM = 0.1;

// The straight line from a window's start to its end.
struct Chord {
  explicit Chord(std::span<const Stroke> window)
      : start(window.front().from),
        length_m((window.back().to - start).Length()),
        heading((window.back().to - start) * (1 / length_m)) {}

  double Along(Offset place) const { return heading.Dot(place - start); }
  double Across(Offset place) const { return heading.Cross(place - start); }

  // An arc's height abreast of the place, as a share of that in the middle.
  double Arch(Offset place) const {
    const double share = Along(place) / length_m;
    return 4 * share * (1 - share);
  }

  // Whether the window runs forward along the arc that bulges this far.
  bool Fits(std::span<const Stroke> window, double bulge_m, double tolerance_m) const {
    return std::ranges::all_of(window, [&](const Stroke& stroke) {
      return std::abs(Across(stroke.to) - bulge_m * Arch(stroke.to)) <= tolerance_m &&
             heading.Dot(stroke.to - stroke.from) > kLeastToleranceM - tolerance_m;
    });
  }

  Offset start;
  double length_m;
  Offset heading;
};

}  // namespace

void StraightFinder::Add(const Tally& tally, Offset move, std::vector<Stroke>& settled) {
  open_.tally += tally;
  open_.to = open_.to + move;
  if ((open_.to - open_.from).Length() < kStrokeM) return;
  held_.push_back(std::exchange(open_, {.from = open_.to, .to = open_.to}));
  NoteWobble();
  MarkStraight();
  if (held_.size() <= kMostStepsHeld) return;
  settled.push_back(held_.front());
  held_.erase(held_.begin());
}

void StraightFinder::NoteWobble() {
  if (held_.size() < 2) return;
  const Stroke& before = held_[held_.size() - 2];
  const Offset chord = held_.back().to - before.from;
  const double wobble_m = std::abs(chord.Cross(before.to - before.from)) / chord.Length();
  if (wobbles_m_.size() == kWobbles) wobbles_m_.erase(wobbles_m_.begin());
  wobbles_m_.push_back(std::fmin(wobble_m, kMostToleranceM));
}

double StraightFinder::ToleranceM() const {
  if (wobbles_m_.empty()) return kLeastToleranceM;
  std::vector<double> wobbles = wobbles_m_;
  const auto third = wobbles.begin() + std::ssize(wobbles) / 3;
  std::ranges::nth_element(wobbles, third);
  return std::clamp(kToleranceInWobbles * *third, kLeastToleranceM, kMostToleranceM);
}

// Tries the shortest window that ends with the latest stroke.
void StraightFinder::MarkStraight() {
  const Offset end = held_.back().to;
  size_t count = 2;
  while (count <= held_.size() && (end - held_[held_.size() - count].from).Length() < kWindowM) {
    ++count;
  }
  if (count > held_.size()) return;
  const std::span<Stroke> window = std::span(held_).last(count);
  const Chord chord(window);
  const Offset middle = window[count / 2].from;
  const double bulge_m = chord.Across(middle) / chord.Arch(middle);
  const bool on_arc =
      count > 3 && std::abs(bulge_m) <= kMostBulgeM && chord.Fits(window, bulge_m, kArcToleranceM);
  // The tolerance is dear to find, and a good receiver's track fits the least.
  const bool on_line =
      !on_arc && (chord.Fits(window, 0, kLeastToleranceM) || chord.Fits(window, 0, ToleranceM()));
  if (!on_arc && !on_line) return;
  for (Stroke& stroke : window) {
    if (chord.length_m - chord.Along(stroke.from) <= kRunOutM) return;
    stroke.continues = stroke.continues || &stroke != &window.front();
    stroke.straight = true;
  }
}

void StraightFinder::Finish(std::vector<Stroke>& settled) {
  settled.insert(settled.end(), held_.begin(), held_.end());
  if (!open_.tally.empty()) settled.push_back(open_);
  *this = {};
}

void StraightFinder::Serialize(Archive& archive) {
  const auto keep = [&](Stroke& stroke) {
    stroke.tally.Serialize(archive);
    archive.Move(stroke.from);
    archive.Move(stroke.to);
    archive.Flag(stroke.straight);
    archive.Flag(stroke.continues);
  };
  keep(open_);
  archive.List(held_, kMostStepsHeld, keep);
  archive.List(wobbles_m_, kWobbles, [&](double& wobble_m) { archive.Amounts(wobble_m); });
}

}  // namespace furrow::logs
