#include "engine/tasks/fuel/fuel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/tasks/field_efficiency.h"
#include "engine/tasks/fuel/rates.h"

namespace furrow {
namespace {

namespace q = quantity;

// Liters per hour, and per rated kW if the model was trained with rated power.
const std::vector<std::string> kRate = {"rate"};
const std::vector<std::string> kLogFactor = {"log_factor"};

// Training jobs that all worked hard say nothing of idling, and their fit may put it at zero. A
// diesel idles at about a tenth of its rate at full load, or 15% of that of a typical job.
constexpr double kIdleShareOfMeanRate = 0.15;

constexpr std::string_view kWorkingShareRange = "working_share";

// An operation's factor is its jobs' mean log error, shrunk as if some more jobs had shown none.
// One machine's jobs differ only by chance. In a fleet they also differ by machine and implement,
// so it takes more of them to say something of the next machine.
LearnerChoice OperationLearner(const Table& jobs) {
  const Column* machines = jobs.Find(q::kMachineId.name);
  const bool fleet = machines != nullptr && ColumnRange::Of(*machines).categories.size() > 1;
  return {"linear",
          {{"lambda", fleet ? "5" : "1"}, {"intercept", "false"}, {"standardize", "false"}}};
}

// A job that spent less of its time working is no example of a plan carried out.
constexpr double kLeastPlannedWorkingShare = 0.1;

std::string OperationStageName(const RateForm& form) { return Format("%s/operation", form.name); }

std::vector<std::string> OneHotNames(const ColumnRange& operations) {
  std::vector<std::string> names;
  operations.AppendOneHotNames(names);
  return names;
}

std::vector<double> OneHot(const ColumnRange& operations, const Job& job) {
  std::vector<double> features;
  operations.AppendOneHot(job.operation, features);
  return features;
}

// Plans miss by more than finished jobs do, and by less for tillage, which is steady work.
std::string Condition(const RateForm& form, const Job& job, bool with_operation) {
  std::string_view plan;
  if (job.planned)
    plan = with_operation && IsTillage(job.operation) ? "planned tillage: " : "planned: ";
  return Format("%s%s%s", plan, form.name, with_operation ? ", operation" : "");
}

struct WiredForm {
  const RateForm* form;
  const Stage* rate;
  const Stage* operation;  // null if no training job named one
};

class FuelEstimator : public Estimator {
 public:
  FuelEstimator(const Fitted& fitted, std::vector<WiredForm> forms)
      : fitted_(fitted),
        forms_(std::move(forms)),
        power_(fitted.Input(q::kRatedPower)),
        operations_(fitted.Input(q::kOperation)),
        idle_rate_(kIdleShareOfMeanRate * forms_.back().rate->Predict(std::array{1.0})) {}

  void Predict(const Rows& rows, Results& results) const override {
    AnswerEach(rows, results,
               [this](const Row& row, Answer& answer) { return AnswerJob(row, answer); });
  }

  void Try(const Rows& rows, Trials& trials) const override {
    for (const WiredForm& wired : forms_) {
      for (size_t i = 0; i < rows.size(); ++i) {
        const Row row(rows, i);
        absl::StatusOr<Job> job = ReadMeasuredJob(row);
        if (!job.ok()) continue;
        TryJob(wired, *job, row.Number(q::kFuel), trials);
        if (wired.form->Uses("working_share") && job->area_ha > 0 &&
            job->working_h >= kLeastPlannedWorkingShare * job->total_h) {
          job->planned = true;
          job->total_h = job->working_h * 100 / kFieldEfficiencyPct;
          TryJob(wired, *job, row.Number(q::kFuel), trials);
        }
      }
    }
  }

  Table Examples() const override { return ExampleJobs(); }

 private:
  // Absent if the job lacks one of the form's inputs.
  double Liters(const WiredForm& wired, const Job& job) const {
    const auto features = wired.form->Features(job);
    if (!features) return kAbsent;
    double rate = std::max(idle_rate_, wired.rate->Predict(*features));
    if (wired.operation != nullptr)
      rate *= std::exp(wired.operation->Predict(OneHot(*operations_, job)));
    return rate * job.total_h * (power_ == nullptr ? 1 : job.rated_power_kw);
  }

  void TryJob(const WiredForm& wired, Job job, double measured_l, Trials& trials) const {
    const bool named = !job.operation.empty();
    const auto add = [&](bool with_operation) {
      const bool headline = with_operation == named && (!job.planned || IsTillage(job.operation));
      trials.For(q::kFuel.name, Condition(*wired.form, job, with_operation), Scale::kLog, headline)
          .Add(measured_l, Liters(wired, job), job.Difficulty());
    };
    if (named) add(true);
    job.operation = {};
    add(false);
  }

  // Warns of the inputs that are new to the model, and of those that it cannot use.
  Novelty Review(const Row& row, const Job& job, const RateForm& form, Answer& answer) const {
    constexpr std::string_view kUntrained = "the model was trained without it";
    Novelty novelty;
    novelty.Check(power_, job.rated_power_kw, answer);
    if (job.operation != "other") novelty.Check(operations_, job.operation, answer);
    if (power_ == nullptr) answer.WarnUnused(row, {&q::kRatedPower}, kUntrained);
    if (operations_ == nullptr) answer.WarnUnused(row, {&q::kOperation}, kUntrained);
    if (form.Uses("load")) {
      novelty.Check(fitted_.Input(q::kEngineLoad), row.Number(q::kEngineLoad), answer);
    } else {
      answer.WarnUnused(row, {&q::kEngineLoad}, kUntrained);
    }
    answer.WarnUnused(row, {&q::kEngineSpeed}, "only fuel-asabe takes it");
    const ColumnRange* shares = fitted_.Derived(kWorkingShareRange);
    if (form.Uses("working_share") && novelty.Note(shares, WorkingShare(job))) {
      answer.Warn(code::kOutsideTraining, q::kWorkingTime.name,
                  Format("is %.0f%% of the total, outside the model's %.0f%% to %.0f%%; the "
                         "interval is wider.",
                         100 * WorkingShare(job), 100 * shares->min, 100 * shares->max));
    }
    return novelty;
  }

  absl::Status AnswerJob(const Row& row, Answer& answer) const {
    if (power_ != nullptr && !row.Has(q::kRatedPower)) {
      return MissingField(q::kRatedPower.name, "this model's rates are per kW of engine power.");
    }
    std::span<const std::string> trained;
    if (operations_ != nullptr) trained = operations_->categories;
    ASSIGN_OR_RETURN(const Job job, ReadJob(row, trained, answer));

    // The last form needs only the total time, so one always fits.
    const WiredForm& wired = *std::ranges::find_if(
        forms_, [&](const WiredForm& one) { return one.form->Features(job).has_value(); });
    const Novelty novelty = Review(row, job, *wired.form, answer);
    const bool with_operation = operations_ != nullptr && operations_->Knows(job.operation);
    const Width width = fitted_.WidthOf(q::kFuel.name, Condition(*wired.form, job, with_operation));
    AnswerFuel(job, Liters(wired, job), novelty.Widen(width), answer);
    return absl::OkStatus();
  }

  const Fitted& fitted_;
  std::vector<WiredForm> forms_;
  const ColumnRange* power_;
  const ColumnRange* operations_;
  double idle_rate_;
};

absl::StatusOr<std::unique_ptr<Estimator>> Wire(const Fitted& fitted) {
  std::vector<WiredForm> forms;
  for (const RateForm& form : RateForms()) {
    WiredForm wired{&form};
    const auto find = &form == &RateForms().back() ? &Fitted::RequireStage : &Fitted::FindStage;
    ASSIGN_OR_RETURN(wired.rate, (fitted.*find)(form.name, form.features, kRate));
    if (wired.rate == nullptr) continue;
    if (const ColumnRange* operations = fitted.Input(q::kOperation)) {
      ASSIGN_OR_RETURN(wired.operation, fitted.RequireStage(OperationStageName(form),
                                                            OneHotNames(*operations), kLogFactor));
    }
    forms.push_back(wired);
  }
  return std::make_unique<FuelEstimator>(fitted, std::move(forms));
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

absl::Status Fit(const Fitting& fitting) {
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

LearnerChoice DefaultLearner(size_t /*rows*/) {
  return {"linear", {{"nonnegative", "true"}, {"intercept", "false"}, {"lambda", "0"}}};
}

}  // namespace

const Task kFuelTask = {
    .name = "fuel",
    .feature_set = "fuel/1",
    .inputs = {kJobInputs},
    .results = {kJobResults},
    .targets = kJobTargets,
    .group = &q::kMachineId,
    .default_learner = DefaultLearner,
    .check_row = [](const Row& row) { return ReadMeasuredJob(row).status(); },
    .fit = Fit,
    .wire = Wire,
};

}  // namespace furrow
