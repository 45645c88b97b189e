#include "engine/tasks/fuel/fuel.h"

#include <algorithm>
#include <cmath>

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

// Below any engine's idling, on either scale. It keeps a rate's logarithm finite.
constexpr double kLeastRate = 1e-4;

// An operation's factor is its jobs' mean log error, shrunk as if five more jobs had shown none.
const LearnerChoice kOperationLearner = {
    "linear", {{"lambda", "5"}, {"intercept", "false"}, {"standardize", "false"}}};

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
        operations_(fitted.Input(q::kOperation)) {}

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
        const bool uses_working_time = wired.form->features[0] == "working_share";
        if (uses_working_time && job->area_ha > 0 &&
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
    double rate = std::max(kLeastRate, wired.rate->Predict(*features));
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

  absl::Status AnswerJob(const Row& row, Answer& answer) const {
    if (power_ != nullptr && !row.Has(q::kRatedPower)) {
      return MissingField(q::kRatedPower.name, "this model's rates are per kW of engine power.");
    }
    std::span<const std::string> trained;
    if (operations_ != nullptr) trained = operations_->categories;
    ASSIGN_OR_RETURN(const Job job, ReadJob(row, trained, answer));

    Novelty novelty;
    novelty.Check(power_, job.rated_power_kw, answer);
    novelty.Check(fitted_.Input(q::kEngineLoad), row.Number(q::kEngineLoad), answer);
    if (job.operation != "other") novelty.Check(operations_, job.operation, answer);
    if (row.Has(q::kEngineSpeed)) {
      answer.Warn(code::kUnusedInput, q::kEngineSpeed.name, "is used only by fuel-asabe.");
    }
    // The last form needs only the total time, so one always fits.
    const WiredForm& wired = *std::ranges::find_if(
        forms_, [&](const WiredForm& one) { return one.form->Features(job).has_value(); });
    const bool with_operation = operations_ != nullptr && operations_->Knows(job.operation);
    const Width width = fitted_.WidthOf(q::kFuel.name, Condition(*wired.form, job, with_operation));
    AnswerFuel(job, Liters(wired, job), novelty.Widen(width), answer);
    return absl::OkStatus();
  }

  const Fitted& fitted_;
  std::vector<WiredForm> forms_;
  const ColumnRange* power_;
  const ColumnRange* operations_;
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

  TrainingSet factors{OneHotNames(operations), kLogFactor};
  for (size_t i = 0; i < used.size(); ++i) {
    const double expected = std::max(kLeastRate, rate.Predict(rates.FeaturesOf(i)));
    factors.Add(OneHot(operations, used[i]->job), std::log(used[i]->rate / expected));
  }
  return fitting.AddStage(OperationStageName(form), factors, kOperationLearner).status();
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
