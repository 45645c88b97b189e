#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/quantity.h"
#include "engine/learn/stage.h"
#include "engine/tasks/column_range.h"
#include "engine/tasks/interval.h"

namespace furrow {

namespace artifact {
class Artifact;
}

// What a model has learned, for its task to wire: stages, training ranges and interval widths.
// Immutable and safe to share between threads.
class Fitted {
 public:
  static absl::StatusOr<Fitted> Load(const artifact::Artifact& stored);

  const std::vector<ColumnRange>& inputs() const { return inputs_; }
  const std::vector<ColumnRange>& targets() const { return targets_; }

  // Null if the model was not trained on it.
  const ColumnRange* Input(const Quantity& quantity) const;
  const ColumnRange* Target(std::string_view name) const;
  const ColumnRange* Derived(std::string_view name) const;

  // Null if there is no such stage; DATA_LOSS if it has other features or outputs than these.
  absl::StatusOr<const Stage*> FindStage(std::string_view name,
                                         std::span<const std::string> features,
                                         std::span<const std::string> outputs) const;

  // The same, but a missing stage is DATA_LOSS too.
  absl::StatusOr<const Stage*> RequireStage(std::string_view name,
                                            std::span<const std::string> features,
                                            std::span<const std::string> outputs) const;

  // For a condition that too few held-out rows tried, or none: the target's widest, as nominal.
  Width WidthOf(std::string_view target, std::string_view condition) const;

 private:
  template <typename T>
  using ByName = std::map<std::string, T, std::less<>>;

  struct Widths {
    ByName<Width> by_condition;
    double widest = 0;
  };

  std::vector<ColumnRange> inputs_;
  std::vector<ColumnRange> targets_;
  std::vector<ColumnRange> derived_;
  std::vector<Stage> stages_;
  ByName<Widths> widths_;
};

}  // namespace furrow
