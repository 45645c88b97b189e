#pragma once

#include "clients/cli/commands/commands.h"

namespace furrow {

// The commands that keep a running service's data and models right: corrections, retraining,
// rollouts and erasure. Each finds its dataset, model or owner in `common.subject`.

struct RemovalFlags {
  std::vector<std::string> files;
  std::vector<uint64_t> rows;
  std::string upload;
  ReadOptions read;
};

struct RolloutFlags {
  std::optional<double> percent;
  std::string sticky_by;
  std::string alias;
  bool stop = false;
  UnitSystem units = UnitSystem::kMetric;
};

struct RetrainingFlags {
  std::string dataset;
  uint64_t every_rows = 0;  // 0 to show what the model follows
  std::string spec;
  bool stop = false;
};

absl::Status RunDatasetsRows(std::optional<size_t> limit, const ManageFlags& common);
absl::Status RunDatasetsUploads(const ManageFlags& common);
absl::Status RunDatasetsRemove(const RemovalFlags& flags, const ManageFlags& common);

// `mode` is "shadow" or "canary".
absl::Status RunStartRollout(const std::string& mode, const RolloutFlags& flags,
                             const ManageFlags& common);
absl::Status RunModelsRollout(const RolloutFlags& flags, const ManageFlags& common);
absl::Status RunModelsRetrain(const RetrainingFlags& flags, const ManageFlags& common);

absl::Status RunOwnersErase(bool confirmed, const ManageFlags& common);
absl::Status RunWhoami(const ManageFlags& common);

}  // namespace furrow
