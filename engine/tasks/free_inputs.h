#pragma once

#include <bitset>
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

// Finds things by their `name`, starting after the last one found. Columns mostly come in the order
// of a model's inputs, and then each takes one comparison.
template <typename T>
class NameFinder {
 public:
  explicit NameFinder(std::span<const T> all) : all_(all) {}

  const T* Find(std::string_view name) {
    for (size_t tried = 0; tried < all_.size(); ++tried) {
      if (next_ == all_.size()) next_ = 0;
      const T& one = all_[next_++];
      // Numbered names differ at their ends.
      if (one.name.size() != name.size() || (!name.empty() && one.name.back() != name.back()))
        continue;
      if (one.name == name) return &one;
    }
    return nullptr;
  }

 private:
  std::span<const T> all_;
  size_t next_ = 0;
};

// The rows that a stage is given at a time: enough to fill the vectors, and few enough for the
// first cache and for an abandoned call to end soon.
inline constexpr size_t kRowsPerBlock = 64;

// Turns rows into features, with the columns looked up once. The arguments must outlive it.
class Encoder {
 public:
  Encoder(std::span<const ColumnRange> inputs, const Rows& rows);

  // The features are valid until the next call.
  absl::StatusOr<std::span<const double>> Encode(size_t row, Novelty& novelty, Answer& answer);

  // For a model that can do without these inputs: where one is missing, it warns and gives no
  // features.
  absl::StatusOr<std::span<const double>> EncodeIfGiven(size_t row, Novelty& novelty,
                                                        Answer& answer);

  // For a training or held-out row, which may lack any input, and whose warnings nobody reads.
  absl::StatusOr<std::span<const double>> Encode(size_t row);

  // Writes the features of up to kRowsPerBlock rows, row after row, working a column at a time.
  // Returns the rows that may deserve a warning or an error, which Encode then gives.
  std::bitset<kRowsPerBlock> EncodeBlock(size_t first, size_t count,
                                         std::span<double> features) const;

 private:
  bool Lacks(size_t row, size_t input) const;
  // The first input that the row needs and lacks; null if there is none.
  const ColumnRange* Missing(size_t row) const;

  // `answer` may be null.
  absl::StatusOr<std::span<const double>> Fill(size_t row, Novelty& novelty, Answer* answer);

  std::span<const ColumnRange> inputs_;
  std::vector<const Column*> columns_;
  std::vector<double> features_;
};

}  // namespace furrow
