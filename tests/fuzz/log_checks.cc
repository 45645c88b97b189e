#include "log_checks.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "absl/strings/str_split.h"
#include "engine/logs/files/log_limits.h"
#include "engine/logs/files/names.h"
#include "engine/logs/summarizer.h"
#include "targets.h"

namespace furrow::fuzz {
namespace {

void CheckText(const std::string& text) { Require(logs::AsUtf8(text) == text, "text is UTF-8"); }

void CheckJob(const logs::JobLog& job) {
  for (const std::string& text : {job.facts.machine_id, job.facts.job_id, job.facts.operation}) {
    CheckText(text);
    Require(text.size() <= logs::kMaxIdBytes, "an id is short");
  }
  Require(!job.facts.job_id.empty(), "a job has an id");
  Require(!job.samples.empty() && std::ssize(job.samples) <= job.records, "records make samples");
  Require(std::ranges::adjacent_find(job.samples, std::greater_equal(), &logs::Sample::time_ms) ==
              job.samples.end(),
          "times rise");
  Require(job.samples.front().time_ms >= 0 && job.samples.back().time_ms <= logs::kLatestTimeMs,
          "times lie between 1970 and 9999");
  Require(std::ranges::min(job.corrections.counts) >= 0, "no count is negative");

  logs::Summarizer summarizer;
  for (const logs::Sample& sample : job.samples) summarizer.Add(sample);
  CheckSummary(summarizer.Summarize());
}

}  // namespace

std::vector<std::string> Parts(std::string_view input, size_t count) {
  std::vector<std::string> parts =
      absl::StrSplit(std::string(input), absl::MaxSplits('\f', static_cast<int>(count) - 1));
  parts.resize(count);
  return parts;
}

void CheckSummary(const logs::Summary& summary) {
  for (const double figure :
       {summary.gap_time_s, summary.area_ha, summary.field_efficiency_pct, summary.engine_load_pct,
        summary.fuel_l, summary.idle_fuel_l, summary.asabe_fuel_l, summary.asabe_time_s}) {
    Require(std::isnan(figure) || (std::isfinite(figure) && figure >= 0), "a figure is possible");
  }
}

bool CheckLogs(const absl::StatusOr<logs::LogSet>& set) {
  CheckText(std::string(set.status().message()));
  if (!set.ok()) return false;
  Require(!set->jobs.empty(), "there is a job");
  std::ranges::for_each(set->jobs, CheckJob);
  std::ranges::for_each(set->notes, CheckText);
  return true;
}

}  // namespace furrow::fuzz
