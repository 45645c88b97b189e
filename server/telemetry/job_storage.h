#pragma once

#include <mutex>
#include <string>

#include "engine/data/table.h"
#include "engine/logs/job_facts.h"
#include "furrow/v1/job_summary.pb.h"
#include "server/datasets/key_cache.h"
#include "server/store/datasets.h"

namespace furrow {

// The same checks as training makes, of a job and its row.
absl::Status CheckTrainable(const v1::JobSummary& summary, const Table& row);
void MarkLeftOut(const std::string& dataset, const absl::Status& why, v1::JobSummary* summary);

// For a job whose row a user has removed from the dataset, or has corrected there.
void MarkRemoved(const std::string& dataset, v1::JobSummary* summary);
void MarkCorrected(const std::string& dataset, v1::JobSummary* summary);
// Likewise for some of its steady passes, of which `kept` are still as it gave them.
void MarkPassesCorrected(const std::string& dataset, size_t kept, v1::JobSummary* summary);

// Puts finished jobs into datasets. Thread-safe.
class FieldJobStorage {
 public:
  explicit FieldJobStorage(DatasetStore& store) : store_(store) {}

  // Refuses at a job's start what would otherwise fail at its end, or spoil the dataset.
  absl::Status CheckFit(const std::string& dataset, const logs::JobFacts& facts);

  // Appends the job unless it is there, was removed or is unfit for training, and says which in
  // `stored`. ALREADY_EXISTS if the dataset has it with other measurements that no user put there.
  absl::Status Store(const std::string& dataset, const Allowance& allowance,
                     v1::JobSummary* summary);

  // The same for a job's steady passes, which are stored only the first time that it is sent.
  // `rows` may say why there are none.
  absl::Status CheckTractionFit(const std::string& dataset, const logs::JobFacts& facts);
  absl::Status StorePasses(const std::string& dataset, const Allowance& allowance,
                           const absl::StatusOr<Table>& rows, v1::JobSummary* summary);

  // After an erasure.
  void ForgetKeys() {
    const std::lock_guard lock(appending_);
    keys_ = KeyCache();
  }

 private:
  DatasetStore& store_;
  // A fleet's jobs end together, and would each have to try again for every other.
  std::mutex appending_;
  KeyCache keys_;  // guarded by appending_
};

}  // namespace furrow
