#include "engine/tasks/free_inputs.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/strings/numbers.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "engine/learn/simd/arrays.h"
#include "engine/stats/metrics.h"
#include "engine/stats/random.h"

namespace furrow {
namespace {

// As many as a call can hold.
constexpr size_t kMostInputs = 4000;

// 200 MB of features for one fit.
constexpr size_t kMostFeatureValues = 25000000;

absl::StatusOr<double> NumberAt(const Column& column, size_t row) {
  double value = kAbsent;
  if (const auto* numbers = std::get_if<std::vector<double>>(&column.cells)) {
    value = (*numbers)[row];
  } else if (!absl::SimpleAtod(column.TextAt(row), &value)) {
    return BadField(code::kMalformed, column.name,
                    Format("is %s; expected a number.", Quoted(column.TextAt(row))));
  }
  if (std::abs(value) <= kLargestValue) return value;
  return BadField(code::kNotFinite, column.name,
                  Format("is NaN, infinite or beyond %g; expected a number.", kLargestValue));
}

// In a handful of rows any two columns may line up.
bool AllButEquals(std::span<const double> input, std::span<const double> target) {
  constexpr double kLeastPairs = 8;
  constexpr double kLeastCorrelation = 0.995;
  constexpr double kLeastEqualShare = 0.9;
  double pairs = 0;
  double nonzero = 0;
  double equal = 0;
  for (size_t row = 0; row < input.size(); ++row) {
    if (!IsPresent(input[row]) || !IsPresent(target[row])) continue;
    ++pairs;
    nonzero += target[row] != 0 ? 1 : 0;
    equal += target[row] != 0 && input[row] == target[row] ? 1 : 0;
  }
  return pairs >= kLeastPairs && (equal > kLeastEqualShare * nonzero ||
                                  std::abs(Correlation(input, target)) >= kLeastCorrelation);
}

void WarnOfLeaks(const Fitting& fitting, const Column& column) {
  constexpr size_t kMostWarnings = 10;
  const auto* input = std::get_if<std::vector<double>>(&column.cells);
  for (const std::string& name : fitting.targets) {
    if (input == nullptr || fitting.findings->warnings.size() >= kMostWarnings) return;
    if (!AllButEquals(*input, std::get<std::vector<double>>(fitting.Find(name)->cells))) continue;
    fitting.findings->warnings.push_back(
        Format("the input %s all but equals the target %s, or a multiple of it. If it will not be "
               "known when predicting, the scores are too good: ignore that column",
               Quoted(column.name), Quoted(name)));
  }
}

// One input's place among the features of a block's rows.
struct FeatureColumn {
  double* first;
  size_t stride;

  double* operator[](size_t row) const { return first + row * stride; }
};

using Doubtful = std::bitset<kRowsPerBlock>;

Doubtful CopyNumbers(const ColumnRange& input, std::span<const double> cells, FeatureColumn out) {
  const double low = input.min > -kLargestValue ? input.min : -kLargestValue;
  const double high = input.max < kLargestValue ? input.max : kLargestValue;
#pragma GCC unroll 4
  for (size_t row = 0; row < cells.size(); ++row) *out[row] = cells[row];
  Doubtful doubtful;
  if (cells.size() > 1 && simd::AllWithin(cells, low, high)) return doubtful;
  for (size_t row = 0; row < cells.size(); ++row) {
    if (const bool usual = cells[row] >= low && cells[row] <= high; !usual)
      doubtful[row] = IsPresent(cells[row]) || !input.sometimes_missing;
  }
  return doubtful;
}

// Whether the model knows the category, or does without it.
bool WriteOneHot(const ColumnRange& input, std::string_view category, double* features) {
  bool known = false;
  for (const std::string& one : input.categories) {
    *features = one == category ? 1 : 0;
    known |= *features++ == 1;
  }
  return category.empty() ? input.sometimes_missing : known;
}

// Any column but numbers for a number. It may be null, or hold numbers as text or the reverse.
Doubtful ConvertCells(const ColumnRange& input, const Column* column, size_t first, size_t count,
                      FeatureColumn out) {
  const auto* texts =
      column == nullptr ? nullptr : std::get_if<std::vector<std::string>>(&column->cells);
  Doubtful doubtful;
  for (size_t row = 0; row < count; ++row) {
    const bool present = column != nullptr && column->Has(first + row);
    if (input.categories.empty()) {
      *out[row] = present ? NumberAt(*column, first + row).value_or(kAbsent) : kAbsent;
      doubtful[row] = true;
    } else if (texts != nullptr) {
      doubtful[row] = !WriteOneHot(input, (*texts)[first + row], out[row]);
    } else {
      doubtful[row] =
          !WriteOneHot(input, present ? column->TextAt(first + row) : "", out[row]) || !present;
    }
  }
  return doubtful;
}

}  // namespace

absl::StatusOr<std::vector<ColumnRange>> FreeInputs(const Fitting& fitting,
                                                    std::span<const Column* const> columns) {
  std::vector<ColumnRange> inputs;
  for (const Column* column : columns) {
    if (column->name == quantity::kId.name || std::ranges::count(fitting.targets, column->name) > 0)
      continue;
    ColumnRange range = ColumnRange::Of(*column);
    if (range.empty()) continue;
    inputs.push_back(std::move(range));
    WarnOfLeaks(fitting, *column);
  }
  if (inputs.size() > kMostInputs) {
    return absl::InvalidArgumentError(
        Format("the table has %d inputs; a model may have %d", inputs.size(), kMostInputs));
  }
  return inputs;
}

std::vector<const Column*> AllColumns(const Rows& rows) {
  std::vector<const Column*> columns;
  for (const Table* table : {&rows.fields, &rows.extra}) {
    for (const Column& column : table->columns()) columns.push_back(&column);
  }
  return columns;
}

std::vector<std::string> FeatureNames(std::span<const ColumnRange> inputs) {
  std::vector<std::string> names;
  for (const ColumnRange& input : inputs) {
    if (input.categories.empty()) names.push_back(input.name);
    input.AppendOneHotNames(names);
  }
  return names;
}

std::vector<size_t> RowsToFit(const Fitting& fitting, size_t features) {
  std::vector<size_t> rows(fitting.rows.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (rows.size() * features <= kMostFeatureValues) return rows;
  Random(fitting.control.seed).Shuffle(rows);
  rows.resize(kMostFeatureValues / features);
  std::ranges::sort(rows);
  fitting.findings->notes.push_back(Format(
      "%d rows, drawn at random, were fitted: with %d features, more would not fit in memory",
      rows.size(), features));
  return rows;
}

void AddExampleInputs(std::span<const ColumnRange> inputs, const Schema& schema, Table& table) {
  for (const ColumnRange& input : inputs) {
    if (table.Find(input.name) != nullptr) continue;
    const Quantity* declared = schema.Find(input.name);
    for (size_t row = 0; row < table.size(); ++row) {
      const bool low = row % 2 == 0;
      if (!input.categories.empty()) {
        table.Edit<std::string>(input.name)[row] =
            low ? input.categories.front() : input.categories.back();
        continue;
      }
      const double value = std::lerp(input.min, input.max, low ? 0.31 : 0.67);
      const bool whole = declared != nullptr && declared->kind == Kind::kCount;
      table.Edit<double>(input.name)[row] = whole ? std::round(value) : value;
    }
  }
}

Encoder::Encoder(std::span<const ColumnRange> inputs, const Rows& rows) : inputs_(inputs) {
  NameFinder<Column> fields(rows.fields.columns());
  NameFinder<Column> extra(rows.extra.columns());
  columns_.reserve(inputs.size());
  for (const ColumnRange& input : inputs) {
    const Column* field = fields.Find(input.name);
    columns_.push_back(field != nullptr ? field : extra.Find(input.name));
  }
}

Doubtful Encoder::EncodeBlock(size_t first, size_t count, std::span<double> features) const {
  FeatureColumn out{features.data(), features.size() / count};
  Doubtful doubtful;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const ColumnRange& input = inputs_[i];
    const Column* column = columns_[i];
    const auto* numbers =
        column == nullptr ? nullptr : std::get_if<std::vector<double>>(&column->cells);
    doubtful |= numbers != nullptr && input.categories.empty()
                    ? CopyNumbers(input, std::span(*numbers).subspan(first, count), out)
                    : ConvertCells(input, column, first, count, out);
    out.first += std::max<size_t>(1, input.categories.size());
  }
  return doubtful;
}

// A column that is not there at all is more likely misnamed than meant to be left out.
bool Encoder::Lacks(size_t row, size_t input) const {
  return columns_[input] == nullptr ||
         (!inputs_[input].sometimes_missing && !columns_[input]->Has(row));
}

const ColumnRange* Encoder::Missing(size_t row) const {
  for (size_t i = 0; i < inputs_.size(); ++i) {
    if (Lacks(row, i)) return &inputs_[i];
  }
  return nullptr;
}

absl::StatusOr<std::span<const double>> Encoder::Fill(size_t row, Novelty& novelty,
                                                      Answer* answer) {
  features_.clear();
  for (size_t i = 0; i < inputs_.size(); ++i) {
    const ColumnRange& input = inputs_[i];
    const bool present = columns_[i] != nullptr && columns_[i]->Has(row);
    // One warning is enough for a row with hundreds of spectral bands out of range.
    const bool heard = answer != nullptr && novelty.stretch() == 1;
    if (!input.categories.empty()) {
      const std::string category = present ? columns_[i]->TextAt(row) : "";
      if (heard) {
        novelty.Check(&input, category, *answer);
      } else {
        novelty.Note(&input, category);
      }
      input.AppendOneHot(category, features_);
      continue;
    }
    double& value = features_.emplace_back(kAbsent);
    if (!present) continue;
    ASSIGN_OR_RETURN(value, NumberAt(*columns_[i], row));
    if (heard) {
      novelty.Check(&input, value, *answer);
    } else {
      novelty.Note(&input, value);
    }
  }
  return std::span<const double>(features_);
}

absl::StatusOr<std::span<const double>> Encoder::Encode(size_t row, Novelty& novelty,
                                                        Answer& answer) {
  if (const ColumnRange* input = Missing(row))
    return MissingField(input->name, "the model needs it.");
  return Fill(row, novelty, &answer);
}

absl::StatusOr<std::span<const double>> Encoder::EncodeIfGiven(size_t row, Novelty& novelty,
                                                               Answer& answer) {
  const ColumnRange* input = Missing(row);
  if (input == nullptr) return Fill(row, novelty, &answer);
  std::vector<std::string_view> others;
  for (size_t i = input - inputs_.data() + 1; i < inputs_.size(); ++i) {
    if (Lacks(row, i)) others.push_back(inputs_[i].name);
  }
  // Each row of a large call may have this warning.
  constexpr size_t kMostNamed = 4;
  const bool many = others.size() > kMostNamed;
  const std::string also = many ? Format("%d other inputs", others.size()) : Listed(others);
  answer.Warn(code::kMissingInput, input->name,
              Format("is missing%s, so the model's further inputs are left out, and the interval "
                     "allows for it.",
                     others.empty() ? "" : Format(" (like %s)", also)));
  return std::span<const double>();
}

absl::StatusOr<std::span<const double>> Encoder::Encode(size_t row) {
  Novelty novelty;
  return Fill(row, novelty, nullptr);
}

}  // namespace furrow
