#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/files/read.h"
#include "engine/logs/clean/corrections.h"
#include "engine/logs/job_facts.h"
#include "engine/logs/sample.h"

namespace furrow::logs {

// A long log is never held as text. Its name has its folders, which tell one ISOXML export's files
// from another's.
using LogFile = FileStream;

// The files at these paths, and the logs in any folders among them; "-" is the standard input.
// Each is opened when it is first read.
absl::StatusOr<std::vector<LogFile>> FindLogFiles(const std::vector<std::string>& paths);

// One job of one machine: an ISOXML task, or the rows that share their ids.
struct JobLog {
  JobFacts facts;               // texts are UTF-8 of at most 128 bytes, and job_id is never empty
  std::vector<Sample> samples;  // at least one, by rising time, and one for each time
  int64_t records = 0;          // as the files had them, before any were merged or left out
  Corrections corrections;      // made in reading and sorting
};

struct LogSet {
  std::vector<JobLog> jobs;        // at least one
  std::vector<std::string> notes;  // what the user should know, such as a damaged file
  std::vector<Problem> warnings;   // of columns that were left, for every job's summary
  int64_t lost_records = 0;        // of tables and JSON: those that had no time, or were cut off
};

// Reads machine logs as people have them (docs/reference/log-files.md,
// docs/reference/bus-and-robot-logs.md). Of the options it takes the maps, sets, date order,
// decimal mark, sheet and `check_wanted`. Values are converted to a Sample's units, but cleaning
// them is left to the Summarizer.
//
// `keeps_tank_percent` reads them for a fleet (docs/reference/brokers.md): a "job" is then what one
// file or task has of one machine, and the records that name no machine are a job of their own.
absl::StatusOr<LogSet> ReadLogs(std::vector<LogFile> files, const ReadOptions& options,
                                ReadingAccount* account = nullptr);

// Reads logs of any length for a fleet. `take` gets the jobs, and the result has none. It is first
// called after a million samples, so shorter logs are taken whole or not at all.
absl::StatusOr<LogSet> ReadFleetLogs(std::vector<LogFile> files, ReadOptions options,
                                     const std::function<absl::Status(const JobLog&)>& take);

}  // namespace furrow::logs
