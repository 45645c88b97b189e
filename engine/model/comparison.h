#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "engine/model/predictions.h"
#include "engine/model/training_plan.h"

namespace furrow {

// Sets a training's held-out predictions beside its rivals', always on the same lines.
class Comparer {
 public:
  // `fits` are all of the plan's. Both must outlive this object.
  Comparer(const TrainingPlan& plan, std::span<const FitResult> fits);

  // Adds the comparisons with the mean and the built-in, and warns where either is not beaten.
  absl::Status AddComparisons(const FitControl& control, artifact::Evaluation* evaluation) const;

  // With an earlier version, from its file and its held-out record. `evaluation` is the new one's.
  // None if the file does not load.
  absl::StatusOr<std::vector<artifact::Comparison>> AgainstServing(
      std::string_view file, std::string_view record, const artifact::Evaluation& evaluation,
      const FitControl& control) const;

  // This training's own held-out record.
  std::string Record() const;

 private:
  std::vector<artifact::Comparison> Compare(size_t split, std::string_view rival,
                                            const LineValues& theirs) const;
  LineValues Means(const Split& split) const;

  const TrainingPlan& plan_;
  std::vector<LineValues> predicted_;  // by split
  std::vector<bool> relative_;         // by target: whether its errors grow with its size
};

}  // namespace furrow
