#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "engine/data/status_macros.h"
#include "engine/learn/stage_algebra.h"
#include "engine/physics/diesel.h"
#include "engine/stats/shrinkage.h"
#include "engine/tasks/fuel/as_base.h"
#include "engine/tasks/fuel/measured_jobs.h"
#include "engine/tasks/fuel/stages.h"
#include "engine/tasks/fuel/usual_engines.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

namespace q = quantity;

using Jobs = std::vector<MeasuredJob>;
using LogFactors = std::map<std::string, double>;

// In the logarithm of the rate, and set by how the built-in misses unseen tractors: an hour's job
// by about 35%, and a whole tractor by far less. A machine of another kind may be far off.
constexpr double kJobNoise = 0.35;
constexpr TailedPrior kFarmPrior = {.usual = 0.05, .rare = 0.5, .rare_share = 0.05};
constexpr Prior kMachinePrior = {.effect = 0.12, .noise = kJobNoise};
constexpr Prior kOperationPrior = {.effect = 0.08, .noise = kJobNoise};

// A torque or a power becomes a load by one engine curve, which a fleet's engines may not follow.
constexpr Prior kSignalPrior = {.effect = 0.12, .noise = kJobNoise};

// A farm's own rates and factors leave less of a job unexplained.
constexpr double kFittedNoise = 0.2;

// How far machines and operations differ, and what the rates leave of a job.
struct Spreads {
  Prior machine;
  Prior operation;
  double fitted_noise;
};

constexpr Spreads kDieselSpreads = {kMachinePrior, kOperationPrior, kFittedNoise};

// No rated power tells a robot's size, and no built-in what its operations take. These are a
// judgment, as is the share of its working power that it is first taken to draw at other times.
constexpr Spreads kElectricSpreads = {
    {.effect = 0.5, .noise = 0.15}, {.effect = 0.3, .noise = 0.15}, 0.1};
constexpr double kElectricRestShare = 0.25;

// A farm's level already holds the typical value of any input that its jobs lack, and the
// built-in's form for that input would count it twice. That is the lesser error only while jobs are
// this few.
constexpr size_t kMostJobsToInheritForms = 8;

double Find(const LogFactors& factors, std::string_view key) {
  const auto found = factors.find(std::string(key));
  return found == factors.end() ? 0 : found->second;
}

// A form with its rate and factors: the built-in's at first, and in the end the farm's.
struct FormModel {
  const RateForm* form;
  artifact::Stage stored_rate;
  Stage rate;
  double idle_rate;
  LogFactors operations;
  LogFactors machines;
  LogFactors signals;
  Spreads spreads = kDieselSpreads;

  double Factor(const FieldJob& job) const {
    return std::exp(Find(operations, job.operation) + Find(machines, job.machine) +
                    Find(signals, job.load_signal));
  }

  double Rate(const FieldJob& job) const {
    return std::max(idle_rate, rate.Predict(*form->Features(job))) * Factor(job);
  }

  absl::Status Multiply(double factor) {
    const artifact::Stage before = std::exchange(stored_rate, {});
    AddScaled(before, factor, &stored_rate);
    idle_rate *= factor;
    ASSIGN_OR_RETURN(rate, Stage::Load(stored_rate));
    return absl::OkStatus();
  }
};

const artifact::Stage* BaseStage(const Fitting& fitting, std::string_view name) {
  const auto& stages = fitting.stored_base->stages();
  const auto found = std::ranges::find(stages, name, &artifact::Stage::name);
  return found == stages.end() ? nullptr : &*found;
}

// Where the built-in lacks the form, its rate for total time stands in.
absl::StatusOr<FormModel> BaseForm(const Fitting& fitting, const RateForm& form) {
  const RateForm& simplest = RateForms().back();
  ASSIGN_OR_RETURN(const Stage* mean,
                   fitting.base->RequireStage(simplest.name, simplest.features, kRate));
  const double mean_rate = mean->Predict(std::array{1.0});
  const artifact::Stage* own = BaseStage(fitting, form.name);
  FormModel model{
      .form = &form,
      .stored_rate = own != nullptr ? *own : ConstantStage(form.features, kRate[0], mean_rate),
      .idle_rate = kIdleShareOfMeanRate * mean_rate};
  ASSIGN_OR_RETURN(model.rate, Stage::Load(model.stored_rate));
  const ColumnRange* operations = fitting.base->Input(q::kOperation);
  if (operations == nullptr) return model;
  ASSIGN_OR_RETURN(const Stage* factors,
                   fitting.base->RequireStage(OperationStageName(own != nullptr ? form : simplest),
                                              OneHotNames(*operations), kLogFactor));
  for (const std::string& name : operations->categories) {
    model.operations[name] = factors->Predict(OneHot(*operations, {.operation = name}));
  }
  return model;
}

// Scales the rate to the jobs' total liters. Without rated power the level stands for the engine's
// size too, of which the built-in knows nothing, so it is not shrunk.
absl::Status FitLevel(const Jobs& jobs, FormModel& model) {
  double measured = 0;
  double expected = 0;
  for (const auto& [job, rate] : jobs) {
    measured += rate * job.total_h;
    expected += model.Rate(job) * job.total_h;
  }
  if (!IsPresent(jobs.front().job.rated_power_kw)) return model.Multiply(measured / expected);
  const double level = std::log(measured / expected);
  double squares = 0;
  double weight = 0;
  for (const auto& [job, rate] : jobs) {
    squares += std::pow((std::log(rate / model.Rate(job)) - level) / job.Difficulty(), 2);
    weight += std::pow(job.Difficulty(), -2);
  }
  const double variance = NoiseVariance(squares, jobs.size() - 1.0, kJobNoise) / weight;
  return model.Multiply(std::exp(Shrunk(level, variance, kFarmPrior)));
}

// What is left of the jobs' errors for each machine or operation, shrunk. Where all jobs share one,
// the level has taken its effect.
LogFactors Effects(const Jobs& jobs, const FormModel& model, std::string_view FieldJob::* key,
                   Prior prior) {
  const auto weight = [](const FieldJob& job) { return std::pow(job.Difficulty(), -2); };
  double usual_weight = 0;
  for (const auto& [job, rate] : jobs) usual_weight += weight(job) / jobs.size();
  std::map<std::string, std::vector<WeightedValue>> errors;
  for (const auto& [job, rate] : jobs) {
    errors[std::string(job.*key)].push_back(
        {std::log(rate / model.Rate(job)), weight(job) / usual_weight});
  }
  LogFactors effects = ShrunkEffects(errors, prior);
  if (effects.size() == 1) effects.begin()->second = 0;
  effects.erase("");
  return effects;
}

// What all share belongs to the operations, where a new machine gets it too.
LogFactors Centered(LogFactors effects) {
  double mean = 0;
  for (const auto& [name, effect] : effects) mean += effect / effects.size();
  for (auto& [name, effect] : effects) effect -= mean;
  return effects;
}

// Machines and operations go together in part, so each is fitted in turn to what the other leaves.
void FitFactors(const Jobs& jobs, const LogFactors& base_operations, FormModel& model) {
  constexpr int kRounds = 3;
  for (int round = 0; round < kRounds; ++round) {
    model.machines.clear();
    model.machines = Centered(Effects(jobs, model, &FieldJob::machine, model.spreads.machine));
    model.signals.clear();
    if (model.form->Uses("load"))
      model.signals = Centered(Effects(jobs, model, &FieldJob::load_signal, kSignalPrior));
    model.operations = base_operations;
    for (const auto& [name, effect] :
         Effects(jobs, model, &FieldJob::operation, model.spreads.operation)) {
      model.operations[name] += effect;
    }
  }
}

absl::Status AddFactors(const Fitting& fitting, const FormModel& model,
                        const ColumnRange& operations) {
  if (!model.machines.empty()) fitting.AddLookup(MachineLookupName(*model.form), model.machines);
  if (model.signals.size() > 1) fitting.AddLookup(SignalLookupName(*model.form), model.signals);
  if (operations.empty()) return absl::OkStatus();
  std::vector<double> weights;
  weights.reserve(operations.categories.size());
  for (const std::string& name : operations.categories)
    weights.push_back(Find(model.operations, name));
  return fitting
      .AddStage(OperationStageName(*model.form),
                LinearStage(OneHotNames(operations), kLogFactor[0], weights, 0))
      .status();
}

// How much of the rate's rise with the load shows among jobs of one machine and operation, 0 to 1.
double LoadSlopeShown(const Jobs& jobs, const FormModel& model, double mean_load) {
  struct Sums {
    double count = 0;
    double x = 0;
    double y = 0;
  };
  std::map<std::pair<std::string_view, std::string_view>, Sums> kinds;
  // Before any job, all of it is expected to show, give or take half. A judgment.
  double xx = std::pow(kFittedNoise / 0.5, 2);
  double xy = xx;
  for (const auto& [job, rate] : jobs) {
    FieldJob at_mean = job;
    at_mean.load = mean_load;
    const double x = std::log(model.Rate(job) / model.Rate(at_mean));
    const double y = std::log(rate / model.Rate(at_mean));
    Sums& sums = kinds[{job.machine, job.operation}];
    sums = {sums.count + 1, sums.x + x, sums.y + y};
    xx += x * x;
    xy += x * y;
  }
  for (const auto& [kind, sums] : kinds) {
    xx -= sums.x * sums.x / sums.count;
    xy -= sums.x * sums.y / sums.count;
  }
  return std::clamp(xy / xx, 0.0, 1.0);
}

// The built-in's rate rises with SPN 92. Another signal may tell less, and the learner could not
// find that out once the factors had made up for too steep a rise. So that is flattened first.
absl::Status FitLoadSlope(const Jobs& jobs, FormModel& model) {
  const auto is_usual = [](const MeasuredJob& one) {
    return one.job.load_signal == q::kEngineLoad.name;
  };
  if (!model.form->Uses("load") || std::ranges::all_of(jobs, is_usual)) return absl::OkStatus();
  double mean_load = 0;
  for (const auto& [job, rate] : jobs) mean_load += job.load / jobs.size();
  // In each form with a load, the last feature is the one before it times the load.
  std::vector<double> weights(model.form->features.size());
  const double at_zero = model.rate.Predict(weights);
  weights.back() = 1;
  const double unshown =
      (model.rate.Predict(weights) - at_zero) * (1 - LoadSlopeShown(jobs, model, mean_load));
  weights.back() = -unshown;
  weights[weights.size() - 2] = unshown * mean_load;
  AddScaled(LinearStage(model.form->features, kRate[0], weights, 0), 1, &model.stored_rate);
  ASSIGN_OR_RETURN(model.rate, Stage::Load(model.stored_rate));
  return absl::OkStatus();
}

// The level and the factors first, so that the learner sees the rates that they leave.
absl::Status LearnForm(const Fitting& fitting, const Jobs& jobs, FormModel& model) {
  const LogFactors base_operations = model.operations;
  RETURN_IF_ERROR(FitLoadSlope(jobs, model));
  RETURN_IF_ERROR(FitLevel(jobs, model));
  FitFactors(jobs, base_operations, model);
  TrainingSet set{model.form->features, kRate};
  double mean_rate = 0;
  for (const auto& [job, rate] : jobs) {
    set.Add(*model.form->Features(job), rate / model.Factor(job));
    mean_rate += set.y.back() / jobs.size();
  }
  ASSIGN_OR_RETURN(model.rate, fitting.AddShrunkStage(model.form->name, set, model.stored_rate,
                                                      model.spreads.fitted_noise * mean_rate));
  FitFactors(jobs, base_operations, model);
  return absl::OkStatus();
}

// For a form whose inputs the jobs lack: the built-in's, corrected as the best form that they have.
absl::Status InheritForm(const Fitting& fitting, const Jobs& jobs, FormModel& model) {
  const RateForm& guide_form = *std::ranges::find_if(RateForms(), [&](const RateForm& form) {
    return BaseStage(fitting, form.name) != nullptr && !JobsForForm(form, jobs).empty();
  });
  const Jobs used = JobsForForm(guide_form, jobs);
  ASSIGN_OR_RETURN(FormModel guide, BaseForm(fitting, guide_form));
  const double idle_before = guide.idle_rate;
  RETURN_IF_ERROR(FitLevel(used, guide));
  RETURN_IF_ERROR(model.Multiply(guide.idle_rate / idle_before));
  model.machines = Effects(used, guide, &FieldJob::machine, kMachinePrior);
  return fitting.AddStage(model.form->name, model.stored_rate).status();
}

constexpr double kUsualShare = 0.7;

// How hard a job is, by the diesel equation, with a usual load and working share where it has none.
double UsualEffort(const FieldJob& job) {
  const double share = WorkingShare(job);
  return SpeedFactor(job, IsPresent(job.load)) *
         DieselLitersPerHour(1, (IsPresent(job.load) ? job.load : kUsualShare) *
                                    (IsPresent(share) ? share : kUsualShare));
}

// The same for an electric machine that draws `rest_share` of its working power at other times.
double ElectricEffort(const FieldJob& job, double rest_share) {
  const double share = WorkingShare(job);
  return std::lerp(rest_share, 1, IsPresent(share) ? share : kUsualShare);
}

// A first guess at the form's shape, for FitLevel to scale.
absl::StatusOr<FormModel> ElectricForm(const RateForm& form) {
  std::vector<double> weights(form.features.size());
  weights[0] = 1;
  if (form.Uses("working_share")) weights[1] = 1 / kElectricRestShare - 1;
  FormModel model{.form = &form,
                  .stored_rate = LinearStage(form.features, kRate[0], weights, 0),
                  .idle_rate = kStandbyShareOfMeanRate,
                  .spreads = kElectricSpreads};
  ASSIGN_OR_RETURN(model.rate, Stage::Load(model.stored_rate));
  return model;
}

// `efforts` gives two guesses at how hard a job is. An outlier is far off from both.
template <typename Efforts>
Outliers JobOutliers(const Rows& rows, const Quantity& target, const Efforts& efforts) {
  const absl::StatusOr<Jobs> jobs = ReadMeasuredJobs(rows);
  if (!jobs.ok()) return {};
  std::vector<Expectation> expectations;
  for (size_t row = 0; row < jobs->size(); ++row) {
    const auto& [job, rate] = (*jobs)[row];
    const double used = Row(rows, row).Number(target);
    const auto [effort, rough_effort] = efforts(job);
    expectations.push_back({row,
                            used,
                            used / rate * effort,
                            job.Difficulty(),
                            {job.machine, job.operation},
                            used / rate * rough_effort});
  }
  return RatioOutliers(target.name, expectations, kFittedNoise);
}

// Returns the operations, the built-in's among them.
ColumnRange AddRanges(const Fitting& fitting, const Jobs& jobs) {
  const auto add_own = [&](ColumnRange range) {
    range.name = OwnRangeName(range.name);
    if (!range.empty()) fitting.AddDerived(range);
  };
  const auto own = [&](const Quantity& input) {
    const Column* column = fitting.Find(input.name);
    return column == nullptr ? ColumnRange{std::string(input.name)} : ColumnRange::Of(*column);
  };
  if (!own(q::kRatedPower).empty()) fitting.AddInputWithBase(q::kRatedPower);
  fitting.AddInputWithBase(q::kOperation);
  fitting.AddInputWithBase(q::kEngineLoad);
  fitting.AddTarget(own(q::kFuel));
  const ColumnRange shares = WorkingShares(jobs);
  fitting.AddDerived(shares.JoinedWith(fitting.base->Derived(kWorkingShareRange)));
  add_own(shares);
  add_own(own(q::kRatedPower));
  add_own(own(q::kOperation));
  return own(q::kOperation).JoinedWith(fitting.base->Input(q::kOperation));
}

}  // namespace

Outliers FuelOutliers(const Screening& screening) {
  return JobOutliers(screening.rows, q::kFuel,
                     [](const FieldJob& job) { return std::pair(UsualEffort(job), 1.0); });
}

absl::Status AdaptFuel(const Fitting& fitting) {
  ASSIGN_OR_RETURN(const Jobs jobs, ReadMeasuredJobs(fitting.rows, &fitting));
  const ColumnRange operations = AddRanges(fitting, jobs);
  for (size_t i = 0; i < RateForms().size(); ++i) {
    const RateForm& form = RateForms()[i];
    ASSIGN_OR_RETURN(FormModel model, BaseForm(fitting, form));
    if (const Jobs used = JobsForForm(form, jobs); !used.empty()) {
      RETURN_IF_ERROR(LearnForm(fitting.Part(i, RateForms().size()), used, model));
    } else if (jobs.size() <= kMostJobsToInheritForms && BaseStage(fitting, form.name) != nullptr) {
      RETURN_IF_ERROR(InheritForm(fitting, jobs, model));
    } else {
      continue;
    }
    RETURN_IF_ERROR(AddFactors(fitting, model, operations));
  }
  return absl::OkStatus();
}

void ForgetMachines(artifact::Parameters& parameters) {
  parameters.clear_lookups();
  auto& derived = *parameters.mutable_derived();
  derived.erase(std::remove_if(derived.begin(), derived.end(),
                               [](const auto& range) { return range.name() == kFleetRange; }),
                derived.end());
  // With a fleet of none, every machine gets the interval of another fleet's.
  parameters.add_derived()->set_name(std::string(kFleetRange));
}

Outliers EnergyOutliers(const Screening& screening) {
  // Between them lie a robot that stands and waits, and one that drives from field to field.
  return JobOutliers(screening.rows, q::kEnergy, [](const FieldJob& job) {
    return std::pair(ElectricEffort(job, 0.05), ElectricEffort(job, 0.3));
  });
}

absl::Status FitEnergy(const Fitting& fitting) {
  ASSIGN_OR_RETURN(const Jobs jobs, ReadMeasuredJobs(fitting.rows));
  const Column* named = fitting.Find(q::kOperation.name);
  const ColumnRange operations = named == nullptr ? ColumnRange() : ColumnRange::Of(*named);
  fitting.AddInput(q::kOperation);
  fitting.AddDerived(WorkingShares(jobs));
  fitting.AddTarget(ColumnRange::Of(*fitting.Find(q::kEnergy.name)));
  const std::span<const RateForm> forms = ElectricRateForms();
  for (size_t i = 0; i < forms.size(); ++i) {
    const Jobs used = JobsForForm(forms[i], jobs);
    if (used.empty()) continue;
    ASSIGN_OR_RETURN(FormModel model, ElectricForm(forms[i]));
    RETURN_IF_ERROR(LearnForm(fitting.Part(i, forms.size()), used, model));
    RETURN_IF_ERROR(AddFactors(fitting, model, operations));
  }
  return absl::OkStatus();
}

}  // namespace furrow
