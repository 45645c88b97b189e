#include <algorithm>
#include <iostream>

#include "clients/cli/io/output.h"
#include "clients/cli/io/output_file.h"
#include "clients/cli/io/progress_bar.h"
#include "clients/cli/remote/log_sender.h"
#include "clients/cli/reports/log_report.h"
#include "engine/logs/files/read.h"
#include "engine/logs/geojson.h"
#include "engine/logs/summarizer.h"
#include "engine/model/artifact_file.h"
#include "server/telemetry/sample_codec.h"
#include "server/telemetry/summary_codec.h"

namespace furrow {
namespace {

absl::Status WriteTracks(const logs::LogSet& set, bool as_logged, std::ostream& out) {
  logs::GeoJsonWriter writer([&](std::string_view text) {
    out << text;
    return absl::OkStatus();
  });
  for (const logs::JobLog& log : set.jobs) {
    RETURN_IF_ERROR(writer.Add(log.facts, logs::Summarizer::TrackOf(log.samples, as_logged)));
  }
  return writer.Finish();
}

std::string SoFar(const v1::JobSummary& job, UnitSystem units) {
  std::string text = Printable(job.job_id());
  if (job.has_fuel_l()) text += ", " + FuelText(job.fuel_l(), units);
  if (job.has_energy_kwh()) text += Format(", %s kWh", Rounded(job.energy_kwh()));
  if (job.has_expected_fuel_l()) text += ", expected " + ExpectedFuelText(job, units);
  return text;
}

absl::StatusOr<v1::JobSummary> SendJob(const Connection& connection, const LogFlags& flags,
                                       const logs::JobLog& log) {
  v1::LogOpening opening =
      OpeningOf(log.facts, log.records - std::ssize(log.samples), log.corrections);
  opening.set_model(flags.model);
  opening.set_dataset(flags.dataset);
  opening.set_traction_dataset(flags.traction_dataset);
  opening.set_no_cleaning(flags.no_cleaning);
  if (flags.alert_level_pct) opening.set_alert_level_pct(*flags.alert_level_pct);
  ProgressBar bar;
  return SendLog(connection, std::move(opening), log.samples, flags.chunk_samples,
                 [&](const v1::JobSummary& job, double sent) {
                   bar.Show(SoFar(job, flags.units), sent, kAbsent);
                 });
}

// A job that conflicts with a stored one does not hold back the others.
absl::Status SendJobs(const Connection& connection, LogFlags flags, const logs::LogSet& set,
                      v1::JobSummaries& summaries) {
  size_t conflicts = 0;
  for (const logs::JobLog& log : set.jobs) {
    absl::StatusOr<v1::JobSummary> summary = SendJob(connection, flags, log);
    if (absl::IsAlreadyExists(summary.status())) {
      Tell("error", std::string(summary.status().message()));
      ++conflicts;
    } else if (summary.ok()) {
      if (flags.one_version && summary->has_model()) flags.model = VersionRef(summary->model());
      for (const Problem& warning : set.warnings) AddWarning(warning, &*summary);
      *summaries.add_jobs() = *std::move(summary);
    } else {
      return {summary.status().code(),
              Format("job %s: %s", Quoted(log.facts.job_id), summary.status().message())};
    }
  }
  if (conflicts == 0) return absl::OkStatus();
  return absl::AlreadyExistsError(
      Format("%d of %d jobs were not stored", conflicts, set.jobs.size()));
}

// As under a canary, which takes some machines' jobs.
void TellOfSeveralVersions(const v1::JobSummaries& summaries) {
  std::vector<std::string> versions;
  for (const v1::JobSummary& job : summaries.jobs()) {
    const std::string version = VersionRef(job.model());
    if (job.has_model() && std::ranges::count(versions, version) == 0) versions.push_back(version);
  }
  if (versions.size() < 2) return;
  Tell("note", Format("the jobs were compared with different versions: %s; CSV and JSON name each "
                      "job's model",
                      Listed(versions)));
}

}  // namespace

absl::Status RunLogs(const LogFlags& given, const ManageFlags& common) {
  LogFlags flags = given;
  RETURN_IF_ERROR(CheckGeoJsonOutput(flags.geojson));
  if (!(flags.dataset + flags.traction_dataset).empty() &&
      flags.model.ends_with(kArtifactExtension)) {
    return absl::InvalidArgumentError("with --dataset, import the model's file and give its name");
  }
  ASSIGN_OR_RETURN(std::vector<logs::LogFile> files, logs::FindLogFiles(flags.files));
  ASSIGN_OR_RETURN(const logs::LogSet set, logs::ReadLogs(std::move(files), flags.read));
  for (const std::string& note : set.notes) Tell("note", note);

  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(common.service, flags.model));
  v1::JobSummaries summaries;
  const absl::Status sent = SendJobs(connection, flags, set, summaries);
  if (!summaries.jobs().empty()) WriteLogReport(summaries, common.format, flags.units, std::cout);
  TellOfSeveralVersions(summaries);
  RETURN_IF_ERROR(sent);
  if (flags.geojson.empty()) return absl::OkStatus();
  return WriteWhole(flags.geojson, std::bind_front(WriteTracks, std::cref(set), flags.no_cleaning));
}

}  // namespace furrow
