#include <iostream>

#include "clients/cli/model_report.h"
#include "clients/cli/output.h"
#include "clients/cli/output_file.h"
#include "clients/cli/progress_bar.h"
#include "clients/cli/training_input.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/model/artifact_file.h"
#include "server/service/model_description.h"

namespace furrow {
namespace {

absl::StatusOr<Trained> TrainWithProgress(const TrainingPlan& plan, size_t threads) {
  ProgressBar bar;
  return Train(plan, threads, [&](const TrainingProgress& progress) {
    bar.Show(progress.stage, progress.fraction, progress.loss);
    return true;
  });
}

}  // namespace

absl::Status RunTrainToFile(const TrainFlags& flags, OutputFormat format) {
  if (flags.output == "-") {
    return absl::InvalidArgumentError(
        "--output must be a file, as the report takes the standard output");
  }
  RETURN_IF_ERROR(CheckOutput(flags.output, kArtifactExtension));
  ASSIGN_OR_RETURN(const TrainingPlan plan, PlanTraining(flags));
  ASSIGN_OR_RETURN(const Trained trained, TrainWithProgress(plan, flags.limits.threads));
  ASSIGN_OR_RETURN(const auto model, Model::Load(trained.file));
  RETURN_IF_ERROR(WriteWhole(flags.output, [&](std::ostream& out) {
    out << trained.file;
    return absl::OkStatus();
  }));

  v1::Model report;
  DescribeModel(*model, &report);
  WriteModelReport(report, format, std::cout);
  TellWhatCsvOmits(report, format);

  Tell("wrote", Format("%s (%d kB)", flags.output, (trained.file.size() + 999) / 1000));
  return absl::OkStatus();
}

}  // namespace furrow
