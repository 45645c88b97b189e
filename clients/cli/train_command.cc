#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>

#include "clients/cli/model_report.h"
#include "clients/cli/output.h"
#include "clients/cli/training_input.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/model/artifact_file.h"
#include "server/service/model_description.h"

namespace furrow {
namespace {

namespace fs = std::filesystem;

// Each running fit holds its own copy of the rows.
constexpr unsigned kMostThreads = 4;

// A slip of the hand must not put a model in place of someone's data.
absl::Status CheckOutput(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(path, error) || (fs::is_regular_file(path, error) && fs::is_empty(path, error))) {
    return absl::OkStatus();
  }
  if (path.extension() == kArtifactExtension && fs::is_regular_file(path, error))
    return absl::OkStatus();
  return absl::AlreadyExistsError(
      Format("--output %s exists and is not a %s file", path.string(), kArtifactExtension));
}

// Through a hidden file beside it, so that a server never sees half a model.
absl::Status WriteWhole(const fs::path& path, const std::string& bytes) {
  const fs::path partial =
      path.parent_path() / Format(".%s.%d", path.filename().string(), getpid());
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (!error) {
    std::ofstream file(partial, std::ios::binary);
    file << bytes;
    file.close();
    if (!file) error = std::error_code(errno, std::generic_category());
  }
  if (!error) fs::rename(partial, path, error);
  if (!error) return absl::OkStatus();
  std::error_code ignored;
  fs::remove(partial, ignored);
  return absl::UnavailableError(Format("cannot write %s: %s", path.string(), error.message()));
}

absl::StatusOr<std::string> TrainWithProgress(const TrainingPlan& plan) {
  const bool terminal = isatty(STDERR_FILENO) != 0;
  int shown = -1;
  const auto show = [&](const TrainingProgress& progress) {
    const int percent = static_cast<int>(100 * progress.fraction);
    if (terminal && percent > shown) std::cerr << Format("\rtraining: %d%%", shown = percent);
    return true;
  };
  auto trained =
      Train(plan, std::clamp(std::thread::hardware_concurrency(), 1U, kMostThreads), show);
  if (terminal) std::cerr << "\r\x1b[K";
  RETURN_IF_ERROR(trained.status());
  return std::move(trained->file);
}

}  // namespace

absl::Status RunTrain(const TrainFlags& flags, OutputFormat format) {
  RETURN_IF_ERROR(CheckOutput(flags.output));
  ASSIGN_OR_RETURN(const TrainingPlan plan, PlanTraining(flags));
  ASSIGN_OR_RETURN(const std::string bytes, TrainWithProgress(plan));
  ASSIGN_OR_RETURN(const auto model, Model::Load(bytes));
  RETURN_IF_ERROR(WriteWhole(flags.output, bytes));

  v1::Model report;
  DescribeModel(*model, &report);
  WriteModelReport(report, format, std::cout);
  std::cout.flush();
  if (format == OutputFormat::kCsv) {
    for (const std::string& note : report.evaluation().notes()) Tell("note", note);
  }
  Tell("wrote", Format("%s (%d kB)", flags.output, (bytes.size() + 999) / 1000));
  return absl::OkStatus();
}

}  // namespace furrow
