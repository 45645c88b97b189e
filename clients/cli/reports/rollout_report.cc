#include "clients/cli/reports/rollout_report.h"

#include <algorithm>

#include "clients/cli/io/output.h"
#include "engine/data/remark.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

// The parts of the report, each as a sheet.
class RolloutSheets {
 public:
  RolloutSheets(const v1::Rollout& rollout, OutputFormat format, UnitSystem units)
      : rollout_(rollout), format_(format), units_(units) {}

  // Lines of a result, a measure, and its value for each version.
  Sheet Sides() const {
    Sheet sheet = Measures(rollout_.serving());
    const Sheet candidate = Measures(rollout_.candidate());
    for (size_t line = 0; line < sheet.size(); ++line) sheet[line].push_back(candidate[line][2]);
    return sheet;
  }

  Sheet Differences() const {
    Sheet sheet = {
        {"result", "values", "mean", "mean_absolute", "largest_absolute", "mean_absolute_pct"}};
    for (const v1::ResultDifference& one : rollout_.differences()) {
      const std::string& name = one.result();
      // A share of a temperature would depend on where its scale begins.
      const bool has_share =
          one.serving_mean_absolute() > 0 && Restated(name, UnitSystem::kUs)(0) == 0;
      sheet.push_back(
          {Restated(name, units_).name(), std::to_string(one.values()), Change(name, one.mean()),
           Change(name, one.mean_absolute()), Change(name, one.largest_absolute()),
           has_share ? Number(100 * one.mean_absolute() / one.serving_mean_absolute()) : ""});
    }
    return sheet;
  }

 private:
  Sheet Measures(const v1::RolloutVersion& side) const {
    const auto in_ms = [&](bool known, double s) { return known ? Number(1000 * s) : ""; };
    Sheet sheet = {{"", "version", VersionText(side.version())},
                   {"", "answered_calls", std::to_string(side.answered_calls())},
                   {"", "refused_rows", std::to_string(side.refused_rows())},
                   {"", "latency_mean_ms", in_ms(side.has_latency_mean_s(), side.latency_mean_s())},
                   {"", "latency_p99_ms", in_ms(side.has_latency_p99_s(), side.latency_p99_s())}};
    for (const v1::LiveScore& scored : rollout_.serving().scores()) {
      const std::string& target = scored.target();
      const auto own = std::ranges::find(side.scores(), target, &v1::LiveScore::target);
      const bool has = own != side.scores().end();
      const std::string name = Restated(target, units_).name();
      sheet.push_back({name, "truths", has ? std::to_string(own->truths()) : ""});
      sheet.push_back(
          {name, "mean_absolute_error", has ? Change(target, own->mean_absolute_error()) : ""});
      sheet.push_back({name, "bias", has ? Change(target, own->bias()) : ""});
      sheet.push_back({name, "coverage_pct", has ? Number(own->coverage_pct()) : ""});
    }
    return sheet;
  }

  // A difference has no offset: 1 °C more is 1.8 °F more.
  std::string Change(const std::string& quantity, double metric) const {
    const Restated convert(quantity, units_);
    return Number(convert(metric) - convert(0));
  }

  std::string Number(double value) const {
    return format_ == OutputFormat::kTable ? Rounded(value) : ExactNumber(Significant(value, 9));
  }

  const v1::Rollout& rollout_;
  OutputFormat format_;
  UnitSystem units_;
};

void WriteRolloutCsv(const v1::Rollout& rollout, const RolloutSheets& sheets, std::ostream& out) {
  WriteCsvLine({"result", "measure", "serving", "candidate", "value"}, out);
  const std::pair<std::string, std::string> facts[] = {
      {"name", rollout.name()},
      {"alias", rollout.alias()},
      {"mode", rollout.mode()},
      {"percent", ExactNumber(rollout.percent())},
      {"sticky_by", rollout.sticky_by()},
      {"state", rollout.state()},
      {"worse", rollout.worse()},
      {"create_time", TimeText(rollout.create_time())},
      {"end_time", TimeText(rollout.end_time())},
      {"compared_calls", std::to_string(rollout.compared_calls())},
      {"compared_rows", std::to_string(rollout.compared_rows())},
      {"shed_calls", std::to_string(rollout.shed_calls())},
      {"fallback_calls", std::to_string(rollout.fallback_calls())}};
  for (const auto& [name, value] : facts) WriteCsvLine({"", name, "", "", value}, out);
  for (const auto& line : sheets.Sides())
    WriteCsvLine({line[0], line[1], line[2], line[3], ""}, out);
  const Sheet differences = sheets.Differences();
  for (size_t line = 1; line < differences.size(); ++line) {
    for (size_t column = 1; column < differences[0].size(); ++column) {
      WriteCsvLine({differences[line][0], "difference_" + differences[0][column], "", "",
                    differences[line][column]},
                   out);
    }
  }
}

std::string ComparedText(const v1::Rollout& rollout) {
  std::string text = Format("Calls put to both versions: %d, with %d rows.",
                            rollout.compared_calls(), rollout.compared_rows());
  if (rollout.shed_calls() > 0) {
    text += Format(" Not compared, for lack of idle time: %d.", rollout.shed_calls());
  }
  if (rollout.fallback_calls() > 0) {
    text += Format(" Refused by the canary, and answered by the serving version: %d.",
                   rollout.fallback_calls());
  }
  if (rollout.serving().scores().empty()) {
    text += " No measured value has arrived, so neither version has a score.";
  }
  return text;
}

void WriteRolloutText(const v1::Rollout& rollout, const RolloutSheets& sheets, std::ostream& out) {
  out << Wrapped(RolloutHeadline(rollout) + ".", 0) << '\n';
  out << "Started " << TimeText(rollout.create_time());
  out << ", and " << rollout.state();
  if (rollout.has_end_time()) out << ' ' << TimeText(rollout.end_time());
  out << ".\n";
  if (!rollout.worse().empty()) out << Wrapped("Clearly worse: " + rollout.worse(), 0) << '\n';

  Sheet sides = {{"", "serving", "candidate"}};
  for (const auto& line : sheets.Sides()) {
    if (line[2].empty() && line[3].empty()) continue;
    sides.push_back({line[0].empty() ? line[1] : line[0] + " " + line[1], line[2], line[3]});
  }
  WriteWholeLines(sides, out << '\n');
  out << '\n' << Wrapped(ComparedText(rollout), 0) << '\n';
  if (rollout.differences().empty()) return;
  out << "\nThe candidate's answers less the serving version's\n";
  WriteWholeLines(sheets.Differences(), out);
}

}  // namespace

std::string RolloutHeadline(const v1::Rollout& rollout) {
  const bool running = rollout.state() == "running";
  const std::string candidate = Format("%s@%d", rollout.name(), rollout.candidate().version());
  const std::string alias = Format("%s@%s", rollout.name(), rollout.alias());
  const std::string role =
      rollout.mode() == "shadow"
          ? Format("%s %s", running ? "shadows" : "shadowed", alias)
          : Format("%s %g%% of the calls to %s, chosen by %s", running ? "answers" : "answered",
                   rollout.percent(), alias, rollout.sticky_by());
  return Format("%s %s", candidate, role);
}

void WriteRolloutReport(const v1::Rollout& rollout, OutputFormat format, UnitSystem units,
                        std::ostream& out) {
  const RolloutSheets sheets(rollout, format, units);
  if (format == OutputFormat::kJson) WriteJson(rollout, out);
  if (format == OutputFormat::kCsv) WriteRolloutCsv(rollout, sheets, out);
  if (format == OutputFormat::kTable) WriteRolloutText(rollout, sheets, out);
}

}  // namespace furrow
