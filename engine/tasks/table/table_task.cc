#include "engine/tasks/table/table_task.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"

namespace furrow {
namespace {

constexpr const Quantity* kInputs[] = {&quantity::kId};
constexpr std::string_view kStage = "regression";
constexpr std::string_view kCondition = "all inputs";

// Text with more values than this is a label or a note, not a category.
constexpr size_t kMostCategories = 100;

// As many as a call can hold.
constexpr size_t kMostInputs = 4000;

// Trees compare in single precision, and sums of squares must stay finite.
constexpr double kLargestValue = 1e30;

std::vector<std::string> FeatureNames(const std::vector<ColumnRange>& inputs) {
  std::vector<std::string> names;
  for (const ColumnRange& input : inputs) {
    if (input.categories.empty()) names.push_back(input.name);
    input.AppendOneHotNames(names);
  }
  return names;
}

std::vector<std::string> Names(const std::vector<ColumnRange>& ranges) {
  std::vector<std::string> names;
  names.reserve(ranges.size());
  for (const ColumnRange& range : ranges) names.push_back(range.name);
  return names;
}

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

// Turns rows into features, with the columns looked up once.
class Encoder {
 public:
  Encoder(const std::vector<ColumnRange>& inputs, const Table& table) : inputs_(inputs) {
    for (const ColumnRange& input : inputs) columns_.push_back(table.Find(input.name));
  }

  // The features are valid until the next call.
  absl::StatusOr<std::span<const double>> Encode(size_t row, Novelty& novelty, Answer& answer) {
    features_.clear();
    for (size_t i = 0; i < inputs_.size(); ++i) {
      const ColumnRange& input = inputs_[i];
      const bool present = columns_[i] != nullptr && columns_[i]->Has(row);
      // A column that is not there at all is more likely misnamed than meant to be left out.
      if (!present && (!input.sometimes_missing || columns_[i] == nullptr)) {
        return MissingField(input.name, "the model needs it.");
      }
      // One warning is enough for a row with hundreds of spectral bands out of range.
      Answer unread = scratch_.answer();
      Answer& listener = novelty.stretch() > 1 ? unread : answer;
      if (!input.categories.empty()) {
        const std::string category = columns_[i]->TextAt(row);
        novelty.Check(&input, category, listener);
        input.AppendOneHot(category, features_);
        continue;
      }
      double& value = features_.emplace_back(kAbsent);
      if (!present) continue;
      ASSIGN_OR_RETURN(value, NumberAt(*columns_[i], row));
      novelty.Check(&input, value, listener);
    }
    return std::span<const double>(features_);
  }

  // For a training row, whose warnings nobody reads.
  absl::StatusOr<std::span<const double>> Encode(size_t row) {
    Novelty novelty;
    Answer unread = scratch_.answer();
    return Encode(row, novelty, unread);
  }

 private:
  const std::vector<ColumnRange>& inputs_;
  std::vector<const Column*> columns_;
  std::vector<double> features_;
  Scratch scratch_;
};

class TableEstimator : public Estimator {
 public:
  TableEstimator(const Fitted& fitted, const Stage& stage) : fitted_(fitted), stage_(stage) {
    for (const std::string& target : stage.outputs()) {
      widths_.push_back(fitted.WidthOf(target, kCondition));
    }
  }

  void Predict(const Rows& rows, Results& results) const override {
    Encoder encoder(fitted_.inputs(), rows.extra);
    std::vector<double> outputs(widths_.size());
    AnswerEach(rows, results, [&](const Row& row, Answer& answer) -> absl::Status {
      Novelty novelty;
      ASSIGN_OR_RETURN(const auto features, encoder.Encode(row.index(), novelty, answer));
      stage_.Predict(features, outputs);
      for (size_t i = 0; i < outputs.size(); ++i) {
        const Estimate estimate = novelty.Widen(widths_[i]).Around(outputs[i]);
        if (!std::isfinite(estimate.high - estimate.low)) {
          return BadField(code::kNotFinite, stage_.outputs()[i], "overflows for these inputs.");
        }
        answer.SetExtra(stage_.outputs()[i], estimate);
      }
      return absl::OkStatus();
    });
  }

  void Try(const Rows& rows, Trials& trials) const override {
    // A held-out row may lack an input that every row of this fit had.
    std::vector<ColumnRange> inputs = fitted_.inputs();
    for (ColumnRange& input : inputs) input.sometimes_missing = true;
    Encoder encoder(inputs, rows.extra);
    std::vector<double> outputs(widths_.size());
    for (size_t row = 0; row < rows.size(); ++row) {
      const auto features = encoder.Encode(row);
      if (!features.ok()) continue;
      stage_.Predict(*features, outputs);
      for (size_t i = 0; i < outputs.size(); ++i) {
        const std::string& target = stage_.outputs()[i];
        trials.For(target, kCondition, Scale::kPlain, true)
            .Add(rows.extra.Get<double>(target)[row], outputs[i]);
      }
    }
  }

  Table Examples() const override {
    Table table(2);
    for (const ColumnRange& input : fitted_.inputs()) {
      const auto& categories = input.categories;
      if (categories.empty()) {
        table.Put({input.name, std::vector{std::lerp(input.min, input.max, 0.31),
                                           std::lerp(input.min, input.max, 0.67)}});
      } else {
        table.Put({input.name, std::vector{categories.front(), categories.back()}});
      }
    }
    return table;
  }

 private:
  const Fitted& fitted_;
  const Stage& stage_;
  std::vector<Width> widths_;
};

absl::StatusOr<std::unique_ptr<Estimator>> Wire(const Fitted& fitted) {
  ASSIGN_OR_RETURN(const Stage* stage, fitted.RequireStage(kStage, FeatureNames(fitted.inputs()),
                                                           Names(fitted.targets())));
  return std::make_unique<TableEstimator>(fitted, *stage);
}

// As categories, a column of labels or of numbers with one typo would train without complaint and
// predict badly.
absl::Status CheckCategories(const ColumnRange& range, size_t rows) {
  constexpr size_t kFew = 10;
  const std::vector<std::string>& values = range.categories;
  const auto is_number = [](const std::string& text) {
    double unread = 0;
    return absl::SimpleAtod(text, &unread);
  };
  const auto word = std::ranges::find_if_not(values, is_number);
  const size_t numbers = std::ranges::count_if(values, is_number);
  if (word != values.end() && numbers > kFew / 2 && 2 * numbers > values.size()) {
    return absl::InvalidArgumentError(
        Format("column %s is mostly numbers, but holds %s; correct that cell, or ignore the column",
               Quoted(range.name), Quoted(*word)));
  }
  if (values.size() <= std::clamp(rows / 2, kFew, kMostCategories)) return absl::OkStatus();
  return absl::InvalidArgumentError(Format(
      "column %s is text with %d different values, such as %s, which is too many for a category; "
      "name it with --ignore, or with --time or --group if it should split the rows",
      Quoted(range.name), values.size(), Quoted(values.back())));
}

absl::StatusOr<std::vector<ColumnRange>> InputRanges(const Fitting& fitting) {
  std::vector<ColumnRange> inputs;
  for (const Column& column : fitting.rows.extra.columns()) {
    if (std::ranges::count(fitting.targets, column.name) > 0) continue;
    ColumnRange range = ColumnRange::Of(column);
    RETURN_IF_ERROR(CheckCategories(range, fitting.rows.size()));
    if (!range.empty()) inputs.push_back(std::move(range));
  }
  if (inputs.size() > kMostInputs) {
    return absl::InvalidArgumentError(
        Format("the table has %d inputs; a model may have %d", inputs.size(), kMostInputs));
  }
  return inputs;
}

absl::Status Fit(const Fitting& fitting) {
  const Table& table = fitting.rows.extra;
  ASSIGN_OR_RETURN(const std::vector<ColumnRange> inputs, InputRanges(fitting));
  TrainingSet set{FeatureNames(inputs), {fitting.targets.begin(), fitting.targets.end()}};
  Encoder encoder(inputs, table);
  std::vector<double> targets(set.outputs.size());
  for (size_t row = 0; row < table.size(); ++row) {
    ASSIGN_OR_RETURN(const auto features, encoder.Encode(row));
    for (size_t i = 0; i < targets.size(); ++i) targets[i] = table.Get<double>(set.outputs[i])[row];
    set.Add(features, targets);
  }
  for (const ColumnRange& input : inputs) fitting.AddInput(input);
  for (const std::string& name : set.outputs) fitting.AddTarget(ColumnRange::Of(*table.Find(name)));
  return fitting.AddStage(kStage, set).status();
}

LearnerChoice DefaultLearner(size_t rows) {
  // Trees need rows to find their splits; with fewer, a shrunk plane does better.
  constexpr size_t kLeastRowsForTrees = 200;
  return {rows < kLeastRowsForTrees ? "linear" : "xgboost"};
}

}  // namespace

const Task kTableTask = {
    .name = "table",
    .feature_set = "table/1",
    .inputs = {kInputs},
    .default_learner = DefaultLearner,
    .check_row = [](const Row& /*row*/) { return absl::OkStatus(); },
    .fit = Fit,
    .wire = Wire,
};

}  // namespace furrow
