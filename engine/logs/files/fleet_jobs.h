#pragma once

#include <set>
#include <string>
#include <vector>

#include "engine/logs/files/intake.h"
#include "engine/logs/files/read.h"

namespace furrow::logs {

// GatherJobs for a fleet, which keeps only samples and joins a machine's own files itself. Each
// piece stays a job, so that a sample is the same whatever it came with.
class FleetJobs {
 public:
  explicit FleetJobs(const Flags& flags) : keeps_tank_percent_(flags.KeepsTankPercent()) {}

  std::vector<JobLog> Of(std::vector<Piece> pieces);

  size_t count() const { return count_; }

  // Says if times of an unknown zone were taken as UTC. Names what the logs or --set said of a
  // machine, which no sample can carry.
  void AddNotes(files::Notes& notes) const;

 private:
  void FindUnusedFacts(const JobFacts& facts);

  bool keeps_tank_percent_;
  bool met_local_times_ = false;
  size_t count_ = 0;
  std::set<std::string> unused_facts_;
};

}  // namespace furrow::logs
