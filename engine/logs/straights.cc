#include "engine/logs/straights.h"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/logs/archive.h"

namespace furrow::logs {
namespace {

// These were tuned on the harvester's logs; docs/telemetry.md has the scores.
constexpr double kStrokeM = 2;
constexpr double kWindowM = 20;
constexpr double kLeastToleranceM = 0.5;
// A machine drives on for about its own length after the implement is lifted, before it turns.
constexpr double kRunOutM = 6;

constexpr size_t kMostHeld = 12;

// Turns wobble too, so the noise is taken from the lowest third of the wobbles, which for a normal
// error lies at 0.53 of its standard deviation. The tolerance is three of those.
constexpr size_t kWobbles = 24;
constexpr double kToleranceInWobbles = 3 / 0.53;
constexpr double kMostToleranceM = 4;

}  // namespace

void StraightFinder::Add(const Tally& tally, Offset move, std::vector<Stroke>& settled) {
  open_.tally += tally;
  open_.to = open_.to + move;
  if ((open_.to - open_.from).Length() < kStrokeM) return;
  held_.push_back(std::exchange(open_, {.from = open_.to, .to = open_.to}));
  NoteWobble();
  MarkStraight();
  if (held_.size() <= kMostHeld) return;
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
  const Offset start = window.front().from;
  const Offset along = (end - start) * (1 / (end - start).Length());
  const double tolerance_m = ToleranceM();
  const auto keeps_to_line = [&](const Stroke& stroke) {
    return std::abs(along.Cross(stroke.to - start)) <= tolerance_m &&
           along.Dot(stroke.to - stroke.from) > kLeastToleranceM - tolerance_m;
  };
  if (!std::ranges::all_of(window, keeps_to_line)) return;
  for (Stroke& stroke : window) {
    if (along.Dot(end - stroke.from) <= kRunOutM) return;
    stroke.continues = stroke.continues || &stroke != &window.front();
    stroke.straight = true;
  }
}

void StraightFinder::Finish(std::vector<Stroke>& settled) {
  settled.insert(settled.end(), held_.begin(), held_.end());
  if (!open_.tally.empty()) settled.push_back(open_);
  *this = {};
}

void StraightFinder::Keep(Archive& archive) {
  const auto keep = [&](Stroke& stroke) {
    stroke.tally.Keep(archive);
    archive.Move(stroke.from);
    archive.Move(stroke.to);
    archive.Flag(stroke.straight);
    archive.Flag(stroke.continues);
  };
  keep(open_);
  archive.List(held_, kMostHeld, keep);
  archive.List(wobbles_m_, kWobbles, [&](double& wobble_m) { archive.Amounts(wobble_m); });
}

}  // namespace furrow::logs
