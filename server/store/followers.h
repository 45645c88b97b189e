#pragma once

#include <optional>
#include <string>

#include "server/store/jobs.h"

namespace furrow {

// A model that follows a dataset. It knows the dataset by name, and so goes on with one that is
// deleted and made again.
struct Follower {
  std::string name;
  std::string dataset;
  int64_t every_rows = 0;
  std::string spec;  // a v1.TrainingSpec
  std::string creator;
  Allowance allowance;

  // Set by the store.
  int64_t changed_rows = 0;  // since the last job
  std::string last_job_id;
  std::string error;  // why the job that was due could not be made
};

// For every write that adds, replaces or removes rows of a dataset. It counts them for the models
// that follow it, and marks those that are then due, so that nothing has to look for them.
absl::Status NoteChangedRows(sql::Transaction& transaction, const std::string& dataset_id,
                             size_t rows);

bool IsFollowersJob(const TrainingJob& job);

// Followers wait here and not in the queue of jobs: a worker makes the job of one only when it is
// about to run it. So however many are due, no other job waits behind them. Thread-safe.
class FollowerStore {
 public:
  explicit FollowerStore(sql::Database& database) : database_(database) {}

  // Replaces what the name followed. Its count stays if the dataset does; otherwise it is that of
  // the rows which the name's last job on the dataset did not have.
  absl::StatusOr<Follower> Set(const Follower& asked);

  // A follower shows both its model and its dataset, so it is an owner's only if both are.
  absl::StatusOr<Follower> Get(const std::string& name, std::string_view owner = kAnyOwner);

  absl::Status Stop(const std::string& name, const std::string& actor);

  // Of those that are due and whose name has no unfinished job: the owner's whose last turn is the
  // longest ago, and of these the one whose last job is.
  absl::StatusOr<std::optional<Follower>> NextDue();

  // Queues its job, with this dataset and spec. None if it is no longer due as it was read, as when
  // another worker came first.
  absl::StatusOr<std::optional<TrainingJob>> StartJob(const Follower& due,
                                                      const DatasetRecord& dataset,
                                                      const std::string& spec);

  // Records why its job could not be made. It keeps its count, and is due again at the next change.
  absl::Status Defer(const Follower& due, const absl::Status& cause);

 private:
  sql::Database& database_;
};

}  // namespace furrow
