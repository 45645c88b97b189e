#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/study/study.h"

namespace furrow {

// What a job's process reads from the store.
struct JobInputs {
  TrainingSpec spec;
  std::optional<StudySpec> study;
  Table rows{0};

  // Of the model to start from; empty for the built-in.
  std::string start_file;
  std::string start_held_out;

  // Of the rows, in any order. A trained version keeps it where an imported one has its request id.
  std::string rows_digest;
  // For a follower's job: the serving or the latest version, if it has that digest. Otherwise 0.
  uint32_t unchanged_since = 0;

  // Of the version that serves now; 0 and empty if there is none that loads.
  uint32_t serving_number = 0;
  std::string serving_file;
  std::string serving_held_out;
  // Of a study's fits so far.
  std::vector<study::Outcome> outcomes;
};

// A fit needs only the spec, the model to start from and the rows.
enum class Needs { kRows, kAll };

// Waits for a store that is down, for as long as a database takes to restart.
absl::StatusOr<JobInputs> AwaitInputs(const std::string& store_location, const std::string& job_id,
                                      Needs needs);

}  // namespace furrow
