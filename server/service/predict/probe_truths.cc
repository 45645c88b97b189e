#include "server/service/predict/probe_truths.h"

#include <algorithm>

#include "engine/tasks/soil_temperature/depths.h"

namespace furrow {
namespace {

// A broken probe says nothing about the model.
bool IsFaulty(const Quantity& depth, const RowReport& report) {
  return std::ranges::any_of(report.warnings, [&](const Problem& warning) {
    return warning.code == code::kReadingIgnored && warning.field == depth.name;
  });
}

}  // namespace

std::vector<Truth> ProbeTruths(const Rows& rows, const Results& results) {
  std::vector<Truth> truths;
  if (rows.days.size() == 0) return truths;
  for (size_t site = 0; site < rows.size(); ++site) {
    if (results.reports[site].error) continue;
    for (const Quantity* depth : kSoilTemps) {
      if (IsFaulty(*depth, results.reports[site])) continue;
      const auto readings = Row(rows, site).Days<double>(*depth);
      const auto estimates = Row(results.values, site).Days<Estimate>(*depth);
      // A site's results are its last days, one for one.
      for (size_t back = 1; back <= std::min(readings.size(), estimates.size()); ++back) {
        const double reading = readings[readings.size() - back];
        if (!IsPresent(reading)) continue;
        truths.push_back({depth->name, reading, estimates[estimates.size() - back], site,
                          rows.day_starts[site + 1] - back});
        break;
      }
    }
  }
  return truths;
}

}  // namespace furrow
