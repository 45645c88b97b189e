#include "engine/tasks/fuel/measured_jobs.h"

#include "engine/data/status_macros.h"
#include "engine/tasks/fuel/stages.h"

namespace furrow {

namespace q = quantity;

absl::StatusOr<std::vector<MeasuredJob>> ReadMeasuredJobs(const Rows& rows) {
  const ColumnRange power =
      ColumnRange::Of(q::kRatedPower.name, rows.fields.Get<double>(q::kRatedPower.name));
  if (!power.empty() && power.sometimes_missing) {
    return absl::InvalidArgumentError(
        "some jobs have rated_power_kw and some do not; give it for all, or ignore the column");
  }
  std::vector<MeasuredJob> jobs;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Row row(rows, i);
    ASSIGN_OR_RETURN(const Job job, ReadMeasuredJob(row));
    const double size = power.empty() ? 1 : job.rated_power_kw;
    jobs.push_back({job, row.Number(q::kFuel) / job.total_h / size});
  }
  return jobs;
}

std::vector<MeasuredJob> JobsForForm(const RateForm& form, const std::vector<MeasuredJob>& jobs) {
  std::vector<MeasuredJob> used;
  for (const MeasuredJob& measured : jobs) {
    if (form.Features(measured.job)) used.push_back(measured);
  }
  if (2 * used.size() < jobs.size() || used.size() < form.features.size()) used.clear();
  return used;
}

// Rounded outward to tenths: the rate is linear in the share, so a small step outside is harmless.
ColumnRange WorkingShares(const std::vector<MeasuredJob>& jobs) {
  std::vector<double> shares;
  shares.reserve(jobs.size());
  for (const MeasuredJob& measured : jobs) shares.push_back(WorkingShare(measured.job));
  ColumnRange range = ColumnRange::Of(kWorkingShareRange, shares);
  range.min = std::floor(10 * range.min) / 10;
  range.max = std::ceil(10 * range.max) / 10;
  return range;
}

}  // namespace furrow
