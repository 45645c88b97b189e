#include "server/telemetry/fuel_check.h"

#include <algorithm>

#include <optional>
#include "engine/data/vocabulary.h"
#include "engine/logs/codes.h"
#include "engine/stats/tails.h"
#include "engine/tasks/fuel/fuel.h"
#include "server/telemetry/job_row.h"
#include "server/telemetry/summary_codec.h"

namespace furrow {
namespace {

namespace q = quantity;

Results Predict(const Model& model, v1::JobSummary* summary) {
  Rows rows(1);
  rows.fields = MeasuredInputs(*summary, model.task().inputs.fields);
  Results results = model.Predict(rows);
  const auto& error = results.reports[0].error;
  if (!error || error->code != code::kUnknownChoice || error->field != q::kOperation.name)
    return results;
  // A dataset may have any operation, and the next model will know it.
  AddWarning({std::string(code::kOutsideTraining), error->field,
              Format("is %s, which the model does not know; what it expects is for any.",
                     Quoted(summary->operation()))},
             summary);
  rows.fields.Remove(q::kOperation.name);
  return model.Predict(rows);
}

// What a machine runs on, and where a summary has it.
struct Use {
  const Quantity* quantity;
  const Quantity* expected;
  v1::Estimate* (v1::JobSummary::*estimate)();
  void (v1::JobSummary::*set_below)(double);
  void (v1::JobSummary::*set_above)(double);
};
constexpr Use kDiesel{&q::kFuel, &q::kExpectedFuel, &v1::JobSummary::mutable_expected_fuel_l,
                      &v1::JobSummary::set_alert_below_l, &v1::JobSummary::set_alert_above_l};
constexpr Use kElectricity{
    &q::kEnergy, &q::kExpectedEnergy, &v1::JobSummary::mutable_expected_energy_kwh,
    &v1::JobSummary::set_alert_below_kwh, &v1::JobSummary::set_alert_above_kwh};

// What was measured, beside what was expected.
struct Outcome {
  std::string_view name;
  double measured;
  const v1::Estimate* expected;
  double alert_below;
  double alert_above;
};

std::optional<Outcome> OutcomeOf(const v1::JobSummary& job) {
  if (!job.sensor_fault().empty()) return std::nullopt;
  if (job.has_fuel_l() && job.has_expected_fuel_l()) {
    return Outcome{q::kFuel.name, job.fuel_l(), &job.expected_fuel_l(), job.alert_below_l(),
                   job.alert_above_l()};
  }
  if (!job.has_energy_kwh() || !job.has_expected_energy_kwh()) return std::nullopt;
  return Outcome{q::kEnergy.name, job.energy_kwh(), &job.expected_energy_kwh(),
                 job.alert_below_kwh(), job.alert_above_kwh()};
}

// Whether what the job used is a fair test of a model.
bool TestsModels(const v1::JobSummary& job) {
  return job.sensor_fault().empty() && RunningTimeS(job) >= kShortestJobS &&
         (job.has_fuel_l() || job.has_energy_kwh());
}

}  // namespace

void ExpectFuel(const Version& model, double alert_level_pct, const logs::Summary& measured,
                v1::JobSummary* summary) {
  summary->mutable_model()->set_name(model.name);
  summary->mutable_model()->set_version(model.number);
  if (RunningTimeS(*summary) < kBriefestJobS) return;
  const bool electric = std::ranges::count((*model.model)->AnsweredTargets(), q::kEnergy.name) > 0;
  const Use& use = electric ? kElectricity : kDiesel;
  if (electric ? summary->has_fuel_l() : measured.electric) {
    // Whoever names no model has asked for nothing.
    if (model.name == (*model.model)->task().name) return;
    const Use& wanted = electric ? kDiesel : kElectricity;
    AddWarning({std::string(code::kResultOmitted), std::string(wanted.expected->name),
                Format("is unknown: %s was not trained on %s.", model.name, wanted.quantity->name)},
               summary);
    return;
  }
  const Results results = Predict(**model.model, summary);
  const RowReport& report = results.reports[0];
  if (report.error) {
    // The row is the job, so its place in a call says nothing.
    AddWarning(
        {std::string(code::kResultOmitted), std::string(use.expected->name),
         Compose("is unknown: %s %s", {Remark::Named(report.error->field), report.error->remark})},
        summary);
    return;
  }
  for (const Problem& warning : report.warnings) {
    // The caller did not choose the inputs.
    if (warning.code != code::kUnusedInput && warning.code != code::kMixedInputs &&
        warning.field != q::kFuelPerHectare.name)
      AddWarning(warning, summary);
  }
  const Estimate amount = results.values.fields.Get<Estimate>(use.quantity->name)[0];
  v1::Estimate* expected = (summary->*use.estimate)();
  SetRounded(expected, &v1::Estimate::set_value, amount.value);
  SetRounded(expected, &v1::Estimate::set_low, amount.low);
  SetRounded(expected, &v1::Estimate::set_high, amount.high);
  expected->set_basis(std::string(BasisName(amount.basis)));
  // The errors are symmetric in the logarithm.
  const double factor = std::pow(amount.high / amount.value, WidthRatio(alert_level_pct / 100));
  const double resolution = electric ? measured.energy.resolution_kwh : measured.fuel_resolution_l;
  SetRounded(summary, use.set_below, std::max(0.0, amount.value / factor - resolution));
  SetRounded(summary, use.set_above, amount.value * factor + resolution);
}

void RaiseAlert(bool ended, v1::JobSummary* summary) {
  if (!summary->fuel_losses().empty()) {
    summary->set_alert(std::string(code::kFuelLost));
    return;
  }
  const std::optional<Outcome> outcome = OutcomeOf(*summary);
  if (!ended || !outcome) return;
  if (outcome->measured > outcome->alert_above) summary->set_alert("fuel_high");
  if (outcome->measured < outcome->alert_below) summary->set_alert("fuel_low");
}

AnswerCounts AnswersOf(const v1::JobSummary& summary) {
  AnswerCounts answers{.rows = 1};
  if (std::ranges::count(summary.warnings(), code::kOutsideTraining, &v1::Problem::code) > 0) {
    answers.rows_outside_training = 1;
  }
  const std::optional<Outcome> outcome = OutcomeOf(summary);
  if (outcome && TestsModels(summary)) {
    const v1::Estimate& expected = *outcome->expected;
    answers.truths.push_back(
        {outcome->name, outcome->measured, {expected.value(), expected.low(), expected.high()}});
  }
  return answers;
}

TrialQuery TrialQueryOf(v1::JobSummary summary) {
  return [job = std::move(summary)](const Model& model, const auto& /*abandoned*/) {
    v1::JobSummary scratch = job;
    TrialAnswers answers{Predict(model, &scratch)};
    const std::string_view target = job.has_fuel_l() ? q::kFuel.name : q::kEnergy.name;
    const auto expected = answers.results.values.fields.Get<Estimate>(target);
    if (!TestsModels(job) || expected.empty()) return answers;
    answers.truths[Format("%s %s %d", job.machine_id(), job.job_id(), job.start_time().seconds())] =
        {{target, job.has_fuel_l() ? job.fuel_l() : job.energy_kwh(), expected[0]}};
    return answers;
  };
}

}  // namespace furrow
