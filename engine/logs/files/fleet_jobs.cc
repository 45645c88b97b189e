#include "engine/logs/files/fleet_jobs.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/data/text.h"
#include "engine/logs/files/merge.h"

namespace furrow::logs {

std::vector<JobLog> FleetJobs::Of(std::vector<Piece> pieces) {
  std::vector<JobLog> jobs;
  jobs.reserve(pieces.size());
  for (Piece& piece : pieces) {
    FindUnusedFacts(piece.facts);
    met_local_times_ = met_local_times_ || std::ranges::any_of(piece.runs, &Run::local_time);
    if (piece.facts.job_id.empty()) piece.facts.job_id = "log";
    JobLog& job = jobs.emplace_back(MergeRuns(std::move(piece.facts), std::move(piece.runs)));
    const bool in_percent = keeps_tank_percent_ && piece.tank_from_percent;
    for (Sample& sample : job.samples) {
      sample.tank_in_percent = in_percent && !std::isnan(sample.tank_level_l);
      if (IsPresent(job.facts.width_m)) sample.width_m = static_cast<float>(job.facts.width_m);
    }
  }
  count_ += jobs.size();
  return jobs;
}

void FleetJobs::FindUnusedFacts(const JobFacts& facts) {
  for (const auto& [name, given] :
       {std::pair("operation", !facts.operation.empty()),
        std::pair("rated_power_kw", IsPresent(facts.rated_power_kw)),
        std::pair("rated_engine_speed_rpm", IsPresent(facts.rated_engine_speed_rpm)),
        std::pair("battery_capacity_kwh", IsPresent(facts.battery_capacity_kwh)),
        std::pair("tractor_mass_kg", IsPresent(facts.tractor_mass_kg)),
        std::pair("drive", !facts.drive.empty())}) {
    if (given) unused_facts_.emplace(name);
  }
}

void FleetJobs::AddNotes(files::Notes& notes) const {
  if (met_local_times_) {
    notes.emplace_back(
        "Times that name no zone were stored as UTC. If they are local times, give --time-zone.");
  }
  if (unused_facts_.empty()) return;
  const std::vector<std::string> names(unused_facts_.begin(), unused_facts_.end());
  notes.push_back(Format(
      "A fleet takes %s from its list of machines (`furrow fleet machines`), and not from logs.",
      Listed(names)));
}

}  // namespace furrow::logs
