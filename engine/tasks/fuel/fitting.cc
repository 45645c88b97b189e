#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/data/status_macros.h"
#include "engine/tasks/fuel/stages.h"

namespace furrow {
namespace {

namespace q = quantity;

// An operation's factor is its jobs' mean log error, shrunk as if some more jobs had shown none.
// One machine's jobs differ only by chance. In a fleet they also differ by machine and implement,
// so it takes more of them to say something of the next machine.
LearnerChoice OperationLearner(const Table& jobs) {
  const Column* machines = jobs.Find(q::kMachineId.name);
  const bool fleet = machines != nullptr && ColumnRange::Of(*machines).categories.size() > 1;
  return {"linear",
          {{"lambda", fleet ? "5" : "1"}, {"intercept", "false"}, {"standardize", "false"}}};
}

struct MeasuredJob {
  Job job;
  double rate;
};

// Fits a form only if at least half the jobs have its inputs: otherwise a simpler form, fitted to
// all of them, is the better guide.
absl::Status FitForm(const Fitting& fitting, const RateForm& form,
                     const std::vector<MeasuredJob>& jobs, const ColumnRange& operations) {
  TrainingSet rates{form.features, kRate};
  std::vector<const MeasuredJob*> used;
  for (const MeasuredJob& measured : jobs) {
    if (const auto features = form.Features(measured.job)) {
      rates.Add(*features, measured.rate);
      used.push_back(&measured);
    }
  }
  if (2 * used.size() < jobs.size() || used.size() < form.features.size()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Stage rate, fitting.AddStage(form.name, rates));
  if (operations.empty()) return absl::OkStatus();

  const double idle_rate =
      kIdleShareOfMeanRate * std::reduce(rates.y.begin(), rates.y.end()) / rates.size();
  TrainingSet factors{OneHotNames(operations), kLogFactor};
  for (size_t i = 0; i < used.size(); ++i) {
    const double expected = std::max(idle_rate, rate.Predict(rates.FeaturesOf(i)));
    factors.Add(OneHot(operations, used[i]->job), std::log(used[i]->rate / expected));
  }
  return fitting.AddStage(OperationStageName(form), factors, OperationLearner(fitting.rows.fields))
      .status();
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

}  // namespace

absl::Status FitFuel(const Fitting& fitting) {
  const Table& fields = fitting.rows.fields;
  const ColumnRange power =
      ColumnRange::Of(q::kRatedPower.name, fields.Get<double>(q::kRatedPower.name));
  if (!power.empty() && power.sometimes_missing) {
    return absl::InvalidArgumentError(
        "some jobs have rated_power_kw and some do not; give it for all, or ignore the column");
  }
  std::vector<MeasuredJob> jobs;
  for (size_t i = 0; i < fitting.rows.size(); ++i) {
    const Row row(fitting.rows, i);
    ASSIGN_OR_RETURN(const Job job, ReadMeasuredJob(row));
    const double size = power.empty() ? 1 : job.rated_power_kw;
    jobs.push_back({job, row.Number(q::kFuel) / job.total_h / size});
  }
  const Column* named = fields.Find(q::kOperation.name);
  const ColumnRange operations = named == nullptr ? ColumnRange() : ColumnRange::Of(*named);
  for (const Quantity* input : {&q::kRatedPower, &q::kOperation, &q::kEngineLoad}) {
    fitting.AddInput(*input);
  }
  fitting.AddDerived(WorkingShares(jobs));
  fitting.AddTarget(ColumnRange::Of(q::kFuel.name, fields.Get<double>(q::kFuel.name)));
  for (const RateForm& form : RateForms()) {
    RETURN_IF_ERROR(FitForm(fitting, form, jobs, operations));
  }
  return absl::OkStatus();
}

}  // namespace furrow
