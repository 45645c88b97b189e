#include <filesystem>
#include <iostream>

#include "clients/cli/io/output.h"
#include "clients/cli/io/output_file.h"
#include "clients/cli/io/progress_bar.h"
#include "clients/cli/io/training_input.h"
#include "clients/cli/remote/connection.h"
#include "clients/cli/reports/full_report.h"
#include "clients/cli/reports/model_report.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/model/artifact_file.h"
#include "engine/study/study.h"
#include "server/jobs/spec.h"
#include "server/registry/sources.h"
#include "server/service/messages/model_description.h"

namespace furrow {
namespace {

// The file of the model to start from; empty for none. The spec then names that model as the
// trained one should: by its version, or by its file without the folder.
absl::StatusOr<std::string> FileToStartFrom(const ServiceFlags& service, v1::TrainingSpec& spec) {
  const std::string ref = spec.start_from();
  if (ref.empty()) return "";
  if (ref.ends_with(kArtifactExtension)) {
    spec.set_start_from(std::filesystem::path(ref).filename());
    absl::StatusOr<std::string> file = ReadModelFile(ref);
    if (file.ok()) return file;
    return absl::Status(file.status().code(),
                        Format("%s was refused: %s", ref, file.status().message()));
  }
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(service));
  ASSIGN_OR_RETURN(const v1::Model model, connection.GetModel(ref));
  spec.set_start_from(VersionRef(model));
  v1::ExportModelRequest request;
  request.set_model(VersionRef(model));
  std::string file;
  RETURN_IF_ERROR(connection.Receive(&ModelStub::ExportModel, request, [&](const v1::Chunk& chunk) {
    file += chunk.data();
    return absl::OkStatus();
  }));
  return file;
}

// The report stays empty unless it is wanted.
absl::StatusOr<Reported> TrainHere(const TrainFlags& flags, const ServiceFlags& service) {
  ASSIGN_OR_RETURN(v1::TrainingSpec spec, ReadSpec(flags));
  ASSIGN_OR_RETURN(const std::string start_file, FileToStartFrom(service, spec));
  ASSIGN_OR_RETURN(std::optional<StudySpec> study_spec, ToStudySpec(spec));
  ASSIGN_OR_RETURN(TrainingPlan plan, PlanTraining(flags, spec, start_file));
  ProgressBar bar;
  const Progress show = [&](const TrainingProgress& progress) {
    bar.Show(progress.stage, progress.fraction, progress.loss);
    return true;
  };
  if (study_spec) {
    ASSIGN_OR_RETURN(const Study study, Study::Make(std::move(plan), *std::move(study_spec)));
    return study.RunAll(flags.limits.threads, show);
  }
  if (flags.report) return TrainAndReport(plan, flags.limits.threads, show);
  ASSIGN_OR_RETURN(Trained trained, Train(plan, flags.limits.threads, show));
  return Reported{std::move(trained)};
}

}  // namespace

absl::Status RunTrainToFile(const TrainFlags& flags, const ServiceFlags& service,
                            OutputFormat format) {
  if (flags.output == "-") {
    return absl::InvalidArgumentError(
        "--output must be a file, as the report takes the standard output");
  }
  RETURN_IF_ERROR(CheckOutput(flags.output, kArtifactExtension));
  ASSIGN_OR_RETURN(const Reported reported, TrainHere(flags, service));
  const Trained& trained = reported.trained;
  ASSIGN_OR_RETURN(const auto model, Model::Load(trained.file));
  RETURN_IF_ERROR(WriteWhole(flags.output, [&](std::ostream& out) {
    out << trained.file;
    return absl::OkStatus();
  }));

  v1::Model description;
  DescribeModel(*model, &description);
  if (reported.report.candidates().empty()) {
    WriteModelReport(description, format, std::cout);
    TellWhatCsvOmits(description, format);
  } else {
    WriteReportAndSummary(reported.report, description, format, std::cout);
  }
  Tell("wrote", Format("%s (%d kB)", flags.output, (trained.file.size() + 999) / 1000));
  return absl::OkStatus();
}

}  // namespace furrow
