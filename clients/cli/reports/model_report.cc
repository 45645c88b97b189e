#include "clients/cli/reports/model_report.h"

#include <algorithm>
#include <set>

#include "clients/cli/io/output.h"
#include "engine/data/glossary.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

constexpr const char* kMetrics[] = {"rmse", "relative_error_pct", "r2", "r2_log1p", "coverage_pct"};

Sheet ScoreSheet(const v1::Evaluation& evaluation, std::string (*format_number)(double)) {
  Sheet sheet = {{"target", "given", "rows"}};
  for (const v1::Score& score : evaluation.scores()) {
    sheet.push_back({score.target(), score.condition(), std::to_string(score.rows())});
  }
  for (const char* metric : kMetrics) {
    const auto has = [metric](const v1::Score& score) { return score.metrics().contains(metric); };
    if (std::ranges::none_of(evaluation.scores(), has)) continue;
    sheet[0].emplace_back(metric);
    for (int i = 0; i < evaluation.scores_size(); ++i) {
      const v1::Score& score = evaluation.scores(i);
      sheet[i + 1].push_back(has(score) ? format_number(score.metrics().at(metric)) : "");
    }
  }
  return sheet;
}

Sheet ComparisonSheet(const v1::Evaluation& evaluation) {
  Sheet sheet = {{"target", "against", "on", "rows", "metric", "this model", "rival"}};
  for (const v1::Comparison& one : evaluation.comparisons()) {
    const auto shown = [&](double error) { return one.rows() > 0 ? Rounded(error) : ""; };
    sheet.push_back({one.target(), one.rival(), one.condition(), std::to_string(one.rows()),
                     one.metric(), shown(one.error()), shown(one.rival_error())});
  }
  return sheet;
}

void WriteComparisons(const v1::Evaluation& evaluation, std::string_view title, std::ostream& out) {
  if (evaluation.comparisons().empty()) return;
  out << Wrapped(title, 0) << '\n';
  WriteAligned(ComparisonSheet(evaluation), /*key_columns=*/2, out);
  out << '\n';
}

// For each target, under the first condition that has one, which is the best informed.
std::vector<std::string> Coverages(const v1::Evaluation& evaluation) {
  std::vector<std::string> lines;
  std::set<std::string> told;
  for (const v1::Score& score : evaluation.scores()) {
    const auto coverage = score.metrics().find("coverage_pct");
    if (coverage == score.metrics().end() || !told.insert(score.target()).second) continue;
    lines.push_back(Format("%s: %.0f%% of %d (%s)", score.target(), coverage->second, score.rows(),
                           score.condition()));
  }
  return lines;
}

template <typename Items>
void WriteList(std::string_view title, const Items& items, std::ostream& out) {
  if (items.empty()) return;
  out << '\n' << title << '\n';
  for (const std::string& item : items) out << "- " << Wrapped(item, 2) << '\n';
}

std::vector<std::string> TrainingRanges(const v1::Model& model) {
  constexpr size_t kMostShown = 30;
  std::vector<std::string> ranges;
  for (const v1::ModelColumn& input : model.inputs()) {
    const std::vector<std::string> categories(input.categories().begin(), input.categories().end());
    if (input.has_trained()) {
      ranges.push_back(
          Format("%s: %g to %g", input.name(), input.trained().min(), input.trained().max()));
    } else if (!categories.empty()) {
      ranges.push_back(Format("%s: %s", input.name(), Listed(categories)));
    }
  }
  if (const size_t count = ranges.size(); count > kMostShown) {
    ranges.resize(kMostShown);
    ranges.push_back(Format("and %d more, which --format json lists", count - kMostShown));
  }
  return ranges;
}

// They are inputs only because the table had them, which a user may not have meant.
void WriteFurtherInputs(const v1::Model& model, std::ostream& out) {
  constexpr size_t kMostShown = 12;
  std::vector<std::string> names;
  for (const v1::ModelColumn& input : model.inputs()) {
    if (FindDeclared(input.name()) == nullptr) names.push_back(input.name());
  }
  if (names.empty()) return;
  if (const size_t count = names.size(); count > kMostShown) {
    names.resize(kMostShown);
    names.push_back(Format("and %d more", count - kMostShown));
  }
  out << Wrapped(Format("The model reads these columns of yours: %s. Train with --ignore to "
                        "do without one.",
                        Listed(names)),
                 0)
      << '\n';
}

void WriteText(const v1::Model& model, std::ostream& out) {
  const v1::Evaluation& evaluation = model.evaluation();
  if (!model.name().empty())
    out << Format("%s@%d (%s)\n", model.name(), model.version(), model.source());
  if (!model.description().empty()) out << Wrapped(model.description(), 0) << '\n';
  out << Wrapped(Format("Feature set %s; learner %s.", model.feature_set(), model.learner()), 0)
      << '\n';
  out << '\n';
  WriteComparisons(evaluation, "Errors on the same held-out rows", out);
  out << Wrapped(Format("Held-out scores (%d rows; %s)", evaluation.rows(), evaluation.method()), 0)
      << '\n';
  WriteAligned(ScoreSheet(evaluation, Rounded), /*key_columns=*/2, out);
  WriteList("Warnings", evaluation.warnings(), out);
  WriteList("Notes on the training rows", evaluation.notes(), out);
  WriteList("Inputs that it knows", TrainingRanges(model), out);
  WriteList("Limits", model.limits(), out);
  WriteList("Data credit", model.credits(), out);
  if (!model.license().empty()) out << '\n' << Wrapped("License: " + model.license(), 0) << '\n';
}

}  // namespace

void WriteModelReport(const v1::Model& model, OutputFormat format, std::ostream& out) {
  if (format == OutputFormat::kJson) WriteJson(model, out);
  if (format == OutputFormat::kTable) WriteText(model, out);
  if (format == OutputFormat::kCsv) {
    for (const auto& line : ScoreSheet(model.evaluation(), ExactNumber)) WriteCsvLine(line, out);
  }
}

void WriteTrainingSummary(const v1::Model& model, std::ostream& out) {
  const v1::Evaluation& evaluation = model.evaluation();
  WriteComparisons(evaluation,
                   Format("Held-out errors (%d rows; %s)", evaluation.rows(), evaluation.method()),
                   out);
  out << Wrapped(Format("Learner: %s.", model.learner()), 0) << '\n';
  WriteFurtherInputs(model, out);
  WriteList("Held-out values inside their 90% intervals", Coverages(evaluation), out);
  WriteList("Notes on the training rows", evaluation.notes(), out);
  WriteList("Warnings", evaluation.warnings(), out);
}

void TellWhatCsvOmits(const v1::Model& model, OutputFormat format) {
  if (format != OutputFormat::kCsv) return;
  for (const std::string& note : model.evaluation().notes()) Tell("note", note);
  for (const std::string& warning : model.evaluation().warnings()) Tell("warning", warning);
}

}  // namespace furrow
