#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/tasks/fitting.h"
#include "engine/tasks/results.h"

namespace furrow {

// Inputs that the training table names, and no code: numbers as they are, and text as categories.

// Trees compare in single precision, and sums of squares must stay finite.
inline constexpr double kLargestValue = 1e30;

// The ranges of the given columns, less the targets, `id` and any that are empty. Warns of an
// input that all but equals a target.
absl::StatusOr<std::vector<ColumnRange>> FreeInputs(const Fitting& fitting,
                                                    std::span<const Column* const> columns);

// Every field and extra column.
std::vector<const Column*> AllColumns(const Rows& rows);

std::vector<std::string> FeatureNames(std::span<const ColumnRange> inputs);

// The rows to fit: all, or a noted sample if their features would not fit in memory.
std::vector<size_t> RowsToFit(const Fitting& fitting, size_t features);

// Gives `table` made-up values of each input that it lacks.
void AddExampleInputs(std::span<const ColumnRange> inputs, const Schema& schema, Table& table);

// Turns rows into features, with the columns looked up once. The arguments must outlive it.
class Encoder {
 public:
  Encoder(std::span<const ColumnRange> inputs, const Schema& schema, const Rows& rows);

  // The features are valid until the next call.
  absl::StatusOr<std::span<const double>> Encode(size_t row, Novelty& novelty, Answer& answer);

  // For a model that can do without these inputs: where one is missing, it warns and gives no
  // features.
  absl::StatusOr<std::span<const double>> EncodeIfGiven(size_t row, Novelty& novelty,
                                                        Answer& answer);

  // For a training or held-out row, which may lack any input, and whose warnings nobody reads.
  absl::StatusOr<std::span<const double>> Encode(size_t row);

 private:
  // The first input that the row needs and lacks; null if there is none.
  const ColumnRange* Missing(size_t row) const;

  // `answer` may be null.
  absl::StatusOr<std::span<const double>> Fill(size_t row, Novelty& novelty, Answer* answer);

  std::span<const ColumnRange> inputs_;
  std::vector<const Column*> columns_;
  std::vector<double> features_;
  Scratch scratch_;
};

}  // namespace furrow
