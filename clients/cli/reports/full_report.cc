#include "clients/cli/reports/full_report.h"

#include "clients/cli/io/output.h"
#include "clients/cli/reports/model_report.h"
#include "engine/data/text.h"
#include "engine/stats/metric_table.h"

namespace furrow {
namespace {

// The table shows this many inputs of a wide model, and the noise of this many candidates.
constexpr int kMostShown = 20;

std::vector<std::string> MetricNames() {
  std::vector<std::string> names;
  for (const Metric& metric : AllMetrics({}, {})) names.emplace_back(metric.name);
  return names;
}

// With a digit more than elsewhere, as candidates often differ little.
std::string Figure(double value) {
  return std::abs(value) >= 1000 ? Rounded(value) : Format("%.4g", value);
}

std::string MetricText(const v1::Metrics& metrics, const std::string& name,
                       std::string (*format_number)(double) = Figure) {
  const auto found = metrics.values().find(name);
  return found == metrics.values().end() ? "" : format_number(found->second);
}

void WriteSection(std::string_view title, const Sheet& sheet, std::ostream& out) {
  if (sheet.size() < 2) return;
  out << Wrapped(title, 0) << '\n';
  WriteAligned(sheet, /*key_columns=*/std::min<size_t>(2, sheet[0].size()), out);
  out << '\n';
}

Sheet StandingsSheet(const v1::Report& report, int target) {
  Sheet sheet = {{"#", "candidate", "rows", "rmse", "r2", "train_rmse", "rank", "fit_s", "kB"}};
  for (const v1::CandidateReport& one : report.candidates()) {
    if (!one.error().empty()) continue;
    const v1::CandidateScores& scores = one.targets(target);
    sheet.push_back({std::to_string(sheet.size()), one.name(),
                     std::to_string(scores.held_out().rows()),
                     MetricText(scores.held_out(), "rmse"), MetricText(scores.held_out(), "r2"),
                     MetricText(scores.training(), "rmse"),
                     one.has_rank_score() ? ExactNumber(one.rank_score()) : "",
                     Format("%.2g", one.fit_seconds()), Rounded(one.size_bytes() / 1000.0)});
  }
  return sheet;
}

// The two phases have different numbers of rows, so their sums cannot be compared as they stand.
std::string MetricCell(const v1::Metrics& metrics, const std::string& name) {
  const std::string text = MetricText(metrics, name);
  const bool is_sum = name == "sse" || name == "tsse";
  return is_sum && !text.empty() ? Format("%s (%d rows)", text, metrics.rows()) : text;
}

Sheet MetricSheet(const v1::CandidateScores& scores) {
  Sheet sheet = {{"metric", "held_out", "training", ""},
                 {"rows", std::to_string(scores.held_out().rows()),
                  std::to_string(scores.training().rows()), ""}};
  for (const std::string& name : MetricNames()) {
    const auto reason = scores.held_out().undefined().find(name);
    sheet.push_back(
        {name, MetricCell(scores.held_out(), name), MetricCell(scores.training(), name),
         reason == scores.held_out().undefined().end() ? "" : "undefined: " + reason->second});
  }
  return sheet;
}

Sheet NoiseSheet(const v1::Report& report, int target) {
  Sheet sheet = {{"#", "candidate"}};
  for (const v1::NoisePoint& point : report.candidates(0).targets(target).noise())
    sheet[0].push_back(ExactNumber(point.level()));
  for (const v1::CandidateReport& one : report.candidates()) {
    if (!one.error().empty() || sheet.size() > kMostShown) break;
    sheet.push_back({std::to_string(sheet.size()), one.name()});
    const auto& points = one.targets(target).noise();
    for (const v1::NoisePoint& point : points) {
      sheet.back().push_back(point.has_rmse() ? Figure(point.rmse()) : "");
      if (point.rows() != points[0].rows())
        sheet.back().back() += Format(" (%d rows)", point.rows());
    }
  }
  return sheet;
}

Sheet UncertaintySheet(const v1::Report& report, int target) {
  Sheet sheet = {{"#", "candidate", "runs", "95ppu_pct", "mean_width", "d_factor"}};
  for (const v1::CandidateReport& one : report.candidates()) {
    if (!one.error().empty() || !one.targets(target).uncertainty().has_d_factor()) continue;
    const v1::Uncertainty& band = one.targets(target).uncertainty();
    sheet.push_back({std::to_string(sheet.size()), one.name(), std::to_string(band.runs()),
                     Rounded(band.ppu95_pct()), Rounded(band.mean_width()),
                     Rounded(band.d_factor())});
  }
  return sheet;
}

Sheet TestSheet(const v1::TargetReport& target) {
  Sheet sheet = {{"test", "statistic", "p"}};
  for (const auto& [name, test] :
       {std::pair{"Anderson-Darling, residuals", &target.normality_of_residuals()},
        {"Anderson-Darling, measured", &target.normality_of_measured()},
        {"Anderson-Darling, predicted", &target.normality_of_predicted()},
        {"ANOVA, measured and predicted", &target.anova()}}) {
    if (test->has_statistic())
      sheet.push_back({name, Rounded(test->statistic()), Rounded(test->p_value())});
  }
  return sheet;
}

Sheet InputSheet(const v1::TargetReport& target) {
  Sheet sheet = {{"input", "change", "absolute_change"}};
  for (const v1::Ranking& ranking : target.rankings()) sheet[0].push_back(ranking.method());
  for (const v1::Sensitivity& one : target.sensitivities()) {
    if (sheet.size() > kMostShown) break;
    sheet.push_back({one.input(), Rounded(one.mean_change()), Rounded(one.mean_absolute_change())});
    for (const v1::Ranking& ranking : target.rankings()) {
      const auto place = std::ranges::find(ranking.inputs(), one.input(), &v1::RankedInput::name);
      sheet.back().push_back(place == ranking.inputs().end()
                                 ? ""
                                 : std::to_string(place - ranking.inputs().begin() + 1));
    }
  }
  return sheet;
}

void WriteTarget(const v1::Report& report, int index, std::ostream& out) {
  const v1::TargetReport& target = report.targets(index);
  const v1::CandidateReport& best = report.candidates(0);
  const auto section = [&](std::string_view title, const Sheet& sheet) {
    WriteSection(Format("%s: %s", target.target(), title), sheet, out);
  };
  section(Format("held-out errors (%d rows; %s)", report.rows(), report.method()),
          StandingsSheet(report, index));
  section(Format("every metric of %s; a training row counts once in each fold", best.name()),
          MetricSheet(best.targets(index)));
  section("RMSE with noise on the held-out inputs, in their standard deviations",
          NoiseSheet(report, index));
  section("how predictions vary over fits on random splits", UncertaintySheet(report, index));
  section("tests; a p under 0.05 rejects normality, or equal means", TestSheet(target));
  section(
      "the answer's change for one standard deviation of an input, and each method's rank for it",
      InputSheet(target));
}

void WriteText(const v1::Report& report, std::ostream& out) {
  // With no scores, as for a model that answered no held-out row, there are only errors to tell.
  const bool scored = !report.candidates().empty() && report.candidates(0).error().empty();
  for (int target = 0; scored && target < report.targets_size(); ++target)
    WriteTarget(report, target, out);
  for (const v1::CandidateReport& one : report.candidates()) {
    if (!one.error().empty())
      out << Wrapped(Format("%s failed: %s", one.name(), one.error()), 2) << "\n\n";
  }
  for (const std::string& note : report.notes()) out << Wrapped("Note: " + note, 2) << "\n\n";
}

void WriteCsv(const v1::Report& report, std::ostream& out) {
  const std::vector<std::string> metrics = MetricNames();
  std::vector<std::string> header = {"candidate",   "learner",   "error",        "target",
                                     "phase",       "rows",      "scaled_error", "rank_score",
                                     "fit_seconds", "size_bytes"};
  header.insert(header.end(), metrics.begin(), metrics.end());
  WriteCsvLine(header, out);
  for (const v1::CandidateReport& one : report.candidates()) {
    std::vector<std::string> line = {one.name(), one.learner(), one.error()};
    line.resize(header.size());
    if (!one.error().empty()) WriteCsvLine(line, out);
    for (const v1::CandidateScores& scores : one.targets()) {
      for (const auto& [phase, values] :
           {std::pair{"held_out", &scores.held_out()}, {"training", &scores.training()}}) {
        line = {one.name(),
                one.learner(),
                "",
                scores.target(),
                phase,
                std::to_string(values->rows()),
                ExactNumber(one.scaled_error()),
                one.has_rank_score() ? ExactNumber(one.rank_score()) : "",
                ExactNumber(one.fit_seconds()),
                std::to_string(one.size_bytes())};
        for (const std::string& name : metrics)
          line.push_back(MetricText(*values, name, ExactNumber));
        WriteCsvLine(line, out);
      }
    }
  }
}

}  // namespace

void WriteFullReport(const v1::Report& report, OutputFormat format, std::ostream& out) {
  if (format == OutputFormat::kJson) WriteJson(report, out);
  if (format == OutputFormat::kTable) WriteText(report, out);
  if (format == OutputFormat::kCsv) WriteCsv(report, out);
}

void WriteReportAndSummary(const v1::Report& report, const v1::Model& model, OutputFormat format,
                           std::ostream& out) {
  WriteFullReport(report, format, out);
  if (format == OutputFormat::kTable) {
    WriteTrainingSummary(model, out);
  } else {
    TellWhatCsvOmits(model, OutputFormat::kCsv);
  }
}

}  // namespace furrow
