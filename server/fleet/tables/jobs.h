#pragma once

#include "furrow/server/store.pb.h"
#include "furrow/v1/fleet.pb.h"
#include "server/fleet/tables/fleets.h"

namespace furrow::tables {

// The datasets that have yet to follow a job, as bits.
inline constexpr int64_t kFuelUnfiled = 1;
inline constexpr int64_t kTractionUnfiled = 2;

// A machine's jobs never overlap, but for those that have been superseded.
struct Job {
  int64_t machine_key = 0;
  int64_t start_ms = 0;
  int64_t end_ms = 0;
  bool after_break = false;
  bool sealed = false;  // some of its samples are gone, so it can no longer change
  bool superseded = false;
  int64_t due_ms = 0;  // if not 0, it has changed, and that is to be published at this time
  int64_t unfiled = 0;
  v1::FieldJob message;      // without its state
  stored::FleetJob notes;    // without the message
  int64_t stored_bytes = 0;  // 0 until it is stored
};
using Jobs = std::vector<Job>;

absl::Status SaveJob(FleetWrite& write, Job& job);
absl::Status DeleteJob(FleetWrite& write, const Job& job);
// Those that have a time from one up to the other.
absl::Status SealJobs(FleetWrite& write, int64_t machine_key, int64_t from_ms, int64_t to_ms);

absl::StatusOr<Job> GetJob(sql::Session& session, const Fleet& fleet, const std::string& id);

// Those that start from one time on and before the other, in order, without the superseded.
absl::StatusOr<Jobs> JobsOfMachine(sql::Session& session, int64_t machine_key, int64_t from_ms,
                                   int64_t to_ms);

// Where finding jobs can begin and stop: at a sealed job, or at a break that is far enough away.
// These give the last that starts by `time_ms`, and the first after it.
absl::StatusOr<std::optional<Job>> AnchorBefore(sql::Session& session, int64_t machine_key,
                                                int64_t time_ms, int64_t latest_break_ms);
absl::StatusOr<std::optional<Job>> AnchorAfter(sql::Session& session, int64_t machine_key,
                                               int64_t time_ms, int64_t earliest_break_ms);

// The jobs that have some of this one's time.
absl::StatusOr<std::vector<std::string>> SuccessorsOf(sql::Session& session, const Job& job);

// The superseded jobs that had some of this one's time.
absl::StatusOr<Jobs> ForerunnersOf(sql::Session& session, const Job& job);

// The earliest due first.
absl::StatusOr<Jobs> JobsDueBy(sql::Session& session, const Fleet& fleet, int64_t time_ms,
                               size_t count);

// Of those that have been published as they are.
absl::StatusOr<Jobs> UnfiledJobs(sql::Session& session, const Fleet& fleet, int64_t dataset_bit);
absl::Status RefileFuelOfAll(FleetWrite& write);

// Which jobs a list or a report is of. What is empty does not narrow it.
struct JobFilter {
  // As a condition, whose values it adds to `parameters`. They view this.
  std::string Where(std::vector<sql::Parameter>& parameters) const;

  int64_t fleet_id = 0;
  std::optional<int64_t> machine_key;
  std::string field_id;
  std::string kind;
  std::optional<bool> open;
  int64_t from_ms = 0;
  int64_t to_ms = kNever;
};

// A place in the list, which is by start and id.
struct JobPlace {
  int64_t start_ms = 0;
  std::string id;
};
absl::StatusOr<Jobs> ListJobs(sql::Session& session, const JobFilter& filter,
                              const std::optional<JobPlace>& after, bool newest_first,
                              size_t count);

// The numbers of a FleetReportRow, each of which is a column too.
std::span<const google::protobuf::FieldDescriptor* const> SummedFields();
inline constexpr double kSumsPerUnit = 1000;

}  // namespace furrow::tables
