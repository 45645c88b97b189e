#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "engine/data/files/read.h"
#include "engine/data/unit_system.h"
#include "server/jobs/job_limits.h"
#include "server/logging/logging.h"

namespace furrow {

// The commands, with their flags. Results go to standard output, and progress and warnings to
// standard error.

// Only `models report` takes kHtml.
enum class OutputFormat { kTable, kCsv, kJson, kHtml };

// Where a command finds the service.
struct ServiceFlags {
  std::string server;  // empty to run the service in this process
  std::string models;
  std::string store;  // empty for the default

  // For a server.
  std::string token;
  std::string token_file;
  std::string server_ca;
  std::string client_cert;
  std::string client_key;
  bool plaintext = false;
  bool retry = true;  // by clients/examples/service-config.json
};

struct PredictFlags {
  std::string task;
  std::vector<std::string> files;
  std::string model;
  UnitSystem units = UnitSystem::kMetric;
  ReadOptions read;
};

struct UploadFlags {
  std::string dataset;
  std::string task;
  std::vector<std::string> files;
  std::string request_id;
  std::vector<std::string> mixed;
  bool replace = false;
  std::vector<uint64_t> replace_rows;
  ReadOptions read;
};

struct LogFlags {
  std::vector<std::string> files;
  std::string model;
  std::string dataset;
  std::string geojson;
  std::string traction_dataset;
  std::optional<double> alert_level_pct;
  size_t chunk_samples = 2000;
  bool no_cleaning = false;
  // Compares every job with the version that the first got. A rollout then sees only that job.
  bool one_version = false;
  UnitSystem units = UnitSystem::kMetric;
  ReadOptions read;
};

struct TrainFlags {
  std::string task;
  std::vector<std::string> files;
  std::string output;
  std::string spec;
  // These override the spec.
  std::vector<std::string> targets;
  std::vector<std::string> ignore;
  std::string learner;
  std::vector<std::string> options;
  std::string group;
  std::string time;
  std::string folds;
  std::optional<uint64_t> seed;
  std::string start_from;
  bool from_scratch = false;
  bool keep_outliers = false;
  bool direct = false;
  // Prints the full report in place of the summary. A study always does.
  bool report = false;

  ReadOptions read;
  JobLimits limits{.nice = 0};  // here no calls are served, and someone is waiting

  // For a job, in place of `output`.
  std::string name;
  std::string dataset;
  std::string request_id;
  bool promote_if_better = false;
  bool no_wait = false;
};

// For the commands under `models`, `jobs` and `datasets`, each of which takes a few of these.
struct ManageFlags {
  std::string subject;  // the model, job or dataset
  std::string file = "-";
  std::string alias;
  bool force = false;
  ServiceFlags service;
  OutputFormat format = OutputFormat::kTable;
};

absl::Status RunPredict(const PredictFlags& flags, const ServiceFlags& service,
                        OutputFormat format);

absl::Status RunInspect(const PredictFlags& flags, bool for_training, const ManageFlags& common);

// With --output: in this process. It needs the service only for a model to start from.
absl::Status RunTrainToFile(const TrainFlags& flags, const ServiceFlags& service,
                            OutputFormat format);
// With --name.
absl::Status RunTrainAsJob(const TrainFlags& flags, const ServiceFlags& service,
                           OutputFormat format);

absl::Status RunModelsList(const ManageFlags& flags);
absl::Status RunModelsShow(const ManageFlags& flags);
absl::Status RunModelsReport(const ManageFlags& flags);
absl::Status RunModelsHistory(const ManageFlags& flags);
absl::Status RunModelsExport(const ManageFlags& flags);
absl::Status RunModelsImport(const ManageFlags& flags);
absl::Status RunModelsPromote(const ManageFlags& flags);
absl::Status RunModelsRollback(const ManageFlags& flags);
absl::Status RunModelsUnalias(const ManageFlags& flags);
absl::Status RunModelsDelete(const ManageFlags& flags);

absl::Status RunJobsList(const ManageFlags& flags);
absl::Status RunJobsShow(const ManageFlags& flags);
absl::Status RunJobsWatch(const ManageFlags& flags);
absl::Status RunJobsCancel(const ManageFlags& flags);
absl::Status RunJobsExport(const ManageFlags& flags);

// Both `logs summarize` and `logs stream`, which adds a dataset.
absl::Status RunLogs(const LogFlags& given, const ManageFlags& common);

absl::Status RunDatasetsList(const ManageFlags& flags);
absl::Status RunDatasetsUpload(const UploadFlags& upload, const ManageFlags& flags);
absl::Status RunDatasetsExport(const ManageFlags& flags);
absl::Status RunDatasetsDelete(const ManageFlags& flags);

}  // namespace furrow
