#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "engine/data/files/read.h"

namespace furrow {

// The commands, with their flags. Results go to standard output, and progress and warnings to
// standard error.

enum class OutputFormat { kTable, kCsv, kJson };

// Where a command finds the service.
struct ServiceFlags {
  std::string server;  // empty to run the service in this process
  std::string models;
};

struct ServeFlags {
  std::string listen = "127.0.0.1:50051";
  std::string metrics = "127.0.0.1:9464";
  std::string models;
  std::vector<std::string> metrics_models;
  std::string log_level = "info";
};

struct PredictFlags {
  std::string task;
  std::vector<std::string> files;
  std::string model;
  bool allow_partial = false;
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
  ReadOptions read;
};

// Returns after SIGTERM or SIGINT, once the running calls have finished.
absl::Status RunServe(const ServeFlags& flags);

absl::Status RunPredict(const PredictFlags& flags, const ServiceFlags& service,
                        OutputFormat format);
absl::Status RunTrain(const TrainFlags& flags, OutputFormat format);
absl::Status RunModelsList(const ServiceFlags& service, OutputFormat format);
absl::Status RunModelsShow(const std::string& ref, const ServiceFlags& service,
                           OutputFormat format);

}  // namespace furrow
