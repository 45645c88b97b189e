#include "clients/cli/log_report.h"

#include <algorithm>

#include "clients/cli/cells.h"
#include "clients/cli/output.h"
#include "engine/data/text.h"
#include "server/telemetry/job_row.h"

namespace furrow {
namespace {

// What fits a terminal; CSV and JSON have the rest.
constexpr std::string_view kShown[] = {"id",
                                       "machine_id",
                                       "start_time",
                                       "total_time_s",
                                       "working_time_s",
                                       "idle_time_s",
                                       "traveled_distance_m",
                                       "working_distance_m",
                                       "turns",
                                       "area_ha",
                                       "fuel_l",
                                       "fuel_signal",
                                       "idle_fuel_l",
                                       "asabe_fuel_l",
                                       "expected_fuel_l",
                                       "alert",
                                       "stored",
                                       "corrections"};

Table RowOf(const v1::JobSummary& job) {
  Table row = WholeRow(job);
  row.Edit<std::string>("stored")[0] = job.stored();
  return row;
}

void WriteCsv(const v1::JobSummaries& summaries, std::ostream& out) {
  std::vector<std::string> cells;
  for (const Table blank = RowOf({}); const Column& column : blank.columns()) {
    cells.push_back(column.name);
  }
  WriteCsvLine(cells, out);
  for (const v1::JobSummary& job : summaries.jobs()) {
    const Table row = RowOf(job);
    std::ranges::transform(row.columns(), cells.begin(),
                           [](const Column& column) { return column.TextAt(0); });
    WriteCsvLine(cells, out);
  }
}

void WriteTable(const v1::JobSummaries& summaries, std::ostream& out) {
  std::vector<Table> rows;
  rows.reserve(summaries.jobs().size());
  for (const v1::JobSummary& job : summaries.jobs()) {
    Table& row = rows.emplace_back(RowOf(job));
    row.Edit<std::string>("expected_fuel_l")[0] = ExpectedFuelText(job);
  }
  Sheet sheet(rows.size() + 1);
  for (const std::string_view name : kShown) {
    if (std::ranges::none_of(rows, [&](const Table& row) { return row.Find(name)->Has(0); }))
      continue;
    sheet[0].emplace_back(name);
    for (size_t i = 0; i < rows.size(); ++i) {
      sheet[i + 1].push_back(PlainCell(*rows[i].Find(name), 0, Rounded));
    }
  }
  WriteAligned(sheet, /*key_columns=*/1, out);
}

std::string NameOf(const v1::JobSummary& job) {
  return job.job_id() + (job.machine_id().empty() ? "" : " of " + job.machine_id());
}

// Each message once, with the jobs that have it.
void TellWarnings(const v1::JobSummaries& summaries) {
  constexpr size_t kMostNamed = 5;
  std::vector<std::pair<std::string, std::vector<std::string>>> told;
  for (const v1::JobSummary& job : summaries.jobs()) {
    for (const v1::Problem& warning : job.warnings()) {
      auto same = std::ranges::find(told, warning.message(), [](auto& one) { return one.first; });
      if (same == told.end()) same = told.insert(same, {warning.message(), {}});
      same->second.push_back(NameOf(job));
    }
  }
  for (const auto& [message, jobs] : told) {
    const std::string named =
        jobs.size() > kMostNamed ? Format("%d jobs", jobs.size()) : Listed(jobs);
    Tell("warning", Format("%s: %s", named, message));
  }
  for (const v1::JobSummary& job : summaries.jobs()) {
    if (job.alert().empty()) continue;
    Tell("alert", Format("%s burned %s L, outside %s to %s.", NameOf(job), Rounded(job.fuel_l()),
                         Rounded(job.alert_below_l()), Rounded(job.alert_above_l())));
  }
}

}  // namespace

std::string ExpectedFuelText(const v1::JobSummary& job) {
  if (!job.has_expected_fuel_l()) return "";
  const v1::Estimate& liters = job.expected_fuel_l();
  return Format("%s (%s to %s)", Rounded(liters.value()), Rounded(liters.low()),
                Rounded(liters.high()));
}

void WriteLogReport(const v1::JobSummaries& summaries, OutputFormat format, std::ostream& out) {
  if (format == OutputFormat::kJson) WriteJson(summaries, out);
  if (format == OutputFormat::kCsv) WriteCsv(summaries, out);
  if (format == OutputFormat::kTable) WriteTable(summaries, out);
  out.flush();
  TellWarnings(summaries);
}

}  // namespace furrow
