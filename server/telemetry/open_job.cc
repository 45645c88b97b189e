#include "server/telemetry/open_job.h"

#include "engine/data/files/text/utf8.h"
#include "engine/data/status_macros.h"
#include "engine/tasks/task.h"
#include "server/registry/model_ref.h"
#include "server/telemetry/fuel_check.h"
#include "server/telemetry/sample_codec.h"
#include "server/telemetry/summary_codec.h"
#include "server/telemetry/traction_rows.h"

namespace furrow {
namespace {

absl::Status CheckAlertLevel(double level_pct) {
  if (level_pct >= logs::kLeastAlertLevelPct && level_pct <= logs::kMostAlertLevelPct) {
    return absl::OkStatus();
  }
  return BadField(code::kOutOfRange, "alert_level_pct",
                  Format("is %g; expected %g to %g.", level_pct, logs::kLeastAlertLevelPct,
                         logs::kMostAlertLevelPct));
}

// The engine has checked the token's numbers; its names go into replies and the store.
absl::Status CheckNames(const logs::JobFacts& facts, const logs::JobTerms& terms) {
  const bool texts = IsUtf8(Format("%s %s %s", facts.machine_id, facts.job_id, facts.operation));
  const bool keyed = !facts.machine_id.empty() && !facts.job_id.empty();
  const auto fits = [&](const std::string& dataset) {
    return dataset.empty() || (keyed && CheckDatasetName(dataset).ok());
  };
  if (texts && CheckModelName(terms.model_name).ok() && fits(terms.dataset) &&
      fits(terms.traction_dataset)) {
    return absl::OkStatus();
  }
  return BadField(code::kMalformed, "resume_token", "holds names that no opening could have had.");
}

// Anyone can write any owner into a token, so its names are checked like a request's.
absl::Status CheckOwner(const logs::JobTerms& terms, std::string_view owner) {
  const auto owns = [&](const std::string& dataset) {
    return dataset.empty() || Owns(owner, dataset);
  };
  if (owner == kAnyOwner ||
      (terms.owner == owner && owns(terms.dataset) && owns(terms.traction_dataset))) {
    return absl::OkStatus();
  }
  return absl::NotFoundError("resume_token is of no job that this token's owner has.");
}

// Catches one machine's token used for another, and a change that would be lost in silence.
absl::Status CheckSameJob(const v1::LogOpening& opening, const logs::JobFacts& kept,
                          const logs::JobTerms& terms) {
  const logs::JobFacts given = ReadFacts(opening);
  const auto differs = [](const auto& here, const auto& there) {
    return IsPresent(here) && here != there;
  };
  const double level_pct = opening.has_alert_level_pct() ? opening.alert_level_pct() : kAbsent;
  const std::pair<std::string_view, bool> fields[] = {
      {"machine_id", differs(given.machine_id, kept.machine_id)},
      {"job_id", differs(given.job_id, kept.job_id)},
      {"operation", differs(given.operation, kept.operation)},
      {"rated_power_kw", differs(given.rated_power_kw, kept.rated_power_kw)},
      {"rated_engine_speed_rpm",
       differs(given.rated_engine_speed_rpm, kept.rated_engine_speed_rpm)},
      {"width_m", differs(given.width_m, kept.width_m)},
      {"battery_capacity_kwh", differs(given.battery_capacity_kwh, kept.battery_capacity_kwh)},
      {"tractor_mass_kg", differs(given.tractor_mass_kg, kept.tractor_mass_kg)},
      {"drive", differs(given.drive, kept.drive)},
      {"traction_dataset", differs(opening.traction_dataset(), terms.traction_dataset)},
      {"dataset", differs(opening.dataset(), terms.dataset)},
      {"alert_level_pct", differs(level_pct, terms.alert_level_pct)}};
  for (const auto& [field, changed] : fields) {
    if (!changed) continue;
    return BadField(code::kInconsistent, field,
                    "is not what the resume_token's job began with. Is the token another job's?");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<OpenFieldJob> OpenFieldJob::Open(FieldJobServices& services, LogSender sender,
                                                const v1::LogOpening& opening) {
  return (opening.resume_token().empty() ? Begin : Resume)(services, std::move(sender), opening);
}

absl::StatusOr<OpenFieldJob> OpenFieldJob::Begin(FieldJobServices& services, LogSender sender,
                                                 const v1::LogOpening& opening) {
  const std::string owner = sender.allowance.owner;
  const logs::JobFacts facts = ReadFacts(opening);
  RETURN_IF_ERROR(logs::CheckFacts(facts));
  const double level_pct =
      opening.has_alert_level_pct() ? opening.alert_level_pct() : services.alert_level_pct;
  RETURN_IF_ERROR(CheckAlertLevel(level_pct));
  ASSIGN_OR_RETURN(const logs::Corrections earlier, ReadCorrections(opening));
  ASSIGN_OR_RETURN(VersionPtr model,
                   services.registry.ResolveFor(task_name::kFuel, opening.model(), owner));
  model = services.rollouts.ChooseForJob(opening.model(), std::move(model),
                                         {.machine = facts.machine_id, .caller = sender.caller});
  if (opening.no_cleaning() && !(opening.dataset() + opening.traction_dataset()).empty()) {
    return BadField(code::kInconsistent, "no_cleaning", "is not for jobs that go into a dataset.");
  }
  if (!opening.traction_dataset().empty()) {
    if (opening.traction_dataset() == opening.dataset()) {
      return BadField(code::kInconsistent, "traction_dataset",
                      "is the dataset of the jobs too; its rows are for another task.");
    }
    RETURN_IF_ERROR(CheckDatasetName(opening.traction_dataset(), owner));
    RETURN_IF_ERROR(services.storage.CheckTractionFit(opening.traction_dataset(), facts));
  }
  if (!opening.dataset().empty()) {
    RETURN_IF_ERROR(CheckDatasetName(opening.dataset(), owner));
    RETURN_IF_ERROR(services.storage.CheckFit(opening.dataset(), facts));
  }
  logs::JobStream stream(facts, {model->name, model->number, opening.dataset(), level_pct, owner,
                                 opening.traction_dataset()});
  stream.summarizer().AddEarlier(opening.records_left_out(), earlier);
  return OpenFieldJob(services, std::move(sender), std::move(stream), std::move(model));
}

absl::StatusOr<OpenFieldJob> OpenFieldJob::Resume(FieldJobServices& services, LogSender sender,
                                                  const v1::LogOpening& opening) {
  ASSIGN_OR_RETURN(logs::JobStream stream, logs::JobStream::Resume(opening.resume_token()));
  const logs::JobTerms& terms = stream.terms();
  RETURN_IF_ERROR(CheckNames(stream.summarizer().facts(), terms));
  RETURN_IF_ERROR(CheckOwner(terms, sender.allowance.owner));
  RETURN_IF_ERROR(CheckSameJob(opening, stream.summarizer().facts(), terms));
  // A deleted version, or an earlier release's built-in, must not cost the job its log.
  absl::StatusOr<VersionPtr> model;
  for (const std::string& ref :
       {Format("%s@%d", terms.model_name, terms.model_version), terms.model_name, std::string()}) {
    model = services.registry.ResolveFor(task_name::kFuel, ref, sender.allowance.owner);
    if (!absl::IsNotFound(model.status())) break;
  }
  RETURN_IF_ERROR(model.status());
  return OpenFieldJob(services, std::move(sender), std::move(stream), *std::move(model));
}

absl::StatusOr<bool> OpenFieldJob::Add(uint64_t sequence, std::span<const logs::Sample> samples,
                                       bool ends_job) {
  ASSIGN_OR_RETURN(const bool fresh, stream_.Add(sequence, samples, ends_job));
  if (fresh) services_->metrics.RecordSamples(samples.size());
  just_ended_ = fresh && ends_job;
  return !fresh;
}

v1::JobSummary OpenFieldJob::Summarize() {
  using Extent = logs::Summarizer::Extent;
  const logs::Summary measured =
      stream_.summarizer().Summarize(stream_.ended() ? Extent::kWhole : Extent::kSoFar);
  v1::JobSummary summary = WriteSummary(stream_.summarizer().facts(), measured);
  const logs::JobTerms& terms = stream_.terms();
  if (model_->name != terms.model_name || model_->number != terms.model_version) {
    AddWarning({std::string(code::kModelChanged), "model",
                Format("%s@%d, with which the job began, is gone.", terms.model_name,
                       terms.model_version)},
               &summary);
  }
  ExpectFuel(*model_, terms.alert_level_pct, measured, &summary);
  RaiseAlert(stream_.ended(), &summary);
  return summary;
}

absl::Status OpenFieldJob::Settle(v1::JobSummary* summary) {
  if (const std::string& passes = stream_.terms().traction_dataset; !passes.empty()) {
    const logs::Summarizer& summarizer = stream_.summarizer();
    RETURN_IF_ERROR(services_->storage.StorePasses(
        passes, sender_.allowance, TractionRows(summarizer.facts(), summarizer.Summarize()),
        summary));
  }
  const std::string& dataset = stream_.terms().dataset;
  if (!dataset.empty())
    RETURN_IF_ERROR(services_->storage.Store(dataset, sender_.allowance, summary));
  if (std::exchange(just_ended_, false) && summary->stored() != "already_there") {
    services_->metrics.RecordJob(
        {.stored = summary->stored(),
         .alert = summary->alert(),
         .sensor_fault = summary->sensor_fault(),
         .corrections = {summary->corrections().begin(), summary->corrections().end()}});
    services_->metrics.RecordAnswers(sender_.method, *model_, AnswersOf(*summary));
    services_->rollouts.RecordJob(*model_, [&] { return TrialQueryOf(*summary); });
  }
  return absl::OkStatus();
}

}  // namespace furrow
