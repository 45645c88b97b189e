#include "engine/tasks/fitted.h"

#include <algorithm>
#include <cmath>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

const ColumnRange* FindRange(const std::vector<ColumnRange>& ranges, std::string_view name) {
  const auto found = std::ranges::find(ranges, name, &ColumnRange::name);
  return found == ranges.end() ? nullptr : &*found;
}

template <typename Stored>
std::vector<ColumnRange> LoadRanges(const Stored& stored) {
  std::vector<ColumnRange> ranges;
  ranges.reserve(stored.size());
  for (const artifact::ColumnRange& range : stored) ranges.push_back(ColumnRange::Load(range));
  return ranges;
}

}  // namespace

absl::StatusOr<Fitted> Fitted::Load(const artifact::Artifact& stored) {
  Fitted fitted;
  fitted.inputs_ = LoadRanges(stored.parameters().inputs());
  fitted.targets_ = LoadRanges(stored.parameters().targets());
  fitted.derived_ = LoadRanges(stored.parameters().derived());
  for (const artifact::Stage& stage : stored.parameters().stages()) {
    ASSIGN_OR_RETURN(fitted.stages_.emplace_back(), Stage::Load(stage));
  }
  for (const artifact::Calibration& calibration : stored.calibrations()) {
    const double half = calibration.half_width();
    if (!std::isfinite(half) || half < 0) {
      return absl::DataLossError("an interval's width is negative or not finite");
    }
    Widths& widths = fitted.widths_[calibration.target()];
    widths.widest = std::max(widths.widest, half);
    widths.by_condition[calibration.condition()] = {
        half, calibration.nominal() ? Basis::kNominal : Basis::kCalibrated};
  }
  return fitted;
}

const ColumnRange* Fitted::Input(const Quantity& quantity) const {
  return FindRange(inputs_, quantity.name);
}

const ColumnRange* Fitted::Target(std::string_view name) const { return FindRange(targets_, name); }

const ColumnRange* Fitted::Derived(std::string_view name) const {
  return FindRange(derived_, name);
}

absl::StatusOr<const Stage*> Fitted::FindStage(std::string_view name,
                                               std::span<const std::string> features,
                                               std::span<const std::string> outputs) const {
  const auto stage = std::ranges::find(stages_, name, &Stage::name);
  if (stage == stages_.end()) return nullptr;
  if (!std::ranges::equal(stage->features(), features) ||
      !std::ranges::equal(stage->outputs(), outputs)) {
    return absl::DataLossError(Format("stage %s does not match its feature set", name));
  }
  return &*stage;
}

absl::StatusOr<const Stage*> Fitted::RequireStage(std::string_view name,
                                                  std::span<const std::string> features,
                                                  std::span<const std::string> outputs) const {
  ASSIGN_OR_RETURN(const Stage* stage, FindStage(name, features, outputs));
  if (stage == nullptr) return absl::DataLossError(Format("stage %s is missing", name));
  return stage;
}

Width Fitted::WidthOf(std::string_view target, std::string_view condition) const {
  const auto widths = widths_.find(target);
  if (widths == widths_.end()) return {};
  const auto width = widths->second.by_condition.find(condition);
  if (width != widths->second.by_condition.end() && width->second.basis == Basis::kCalibrated) {
    return width->second;
  }
  return {widths->second.widest, Basis::kNominal};
}

}  // namespace furrow
