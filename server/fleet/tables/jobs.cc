#include "server/fleet/tables/jobs.h"

#include <cmath>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/fleet/tables/records.h"

namespace furrow::tables {
namespace {

using google::protobuf::FieldDescriptor;

// A machine's key stands without the fleet's id, so that no plan can choose another index.
constexpr char kOfMachine[] = "machine_key = $1 AND superseded = 0";

// The start of the last job that starts before $2. No earlier one reaches that time.
constexpr char kStartBefore[] =
    "COALESCE((SELECT start_ms FROM furrow_fleet_jobs WHERE machine_key = $1 AND superseded = 0 "
    "AND start_ms < $2 ORDER BY start_ms DESC LIMIT 1), 0)";

absl::StatusOr<Jobs> JobsWhere(sql::Session& session, const std::string& rest,
                               sql::Parameters parameters) {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      session.Query("SELECT machine_key, start_ms, end_ms, after_break, sealed, "
                    "superseded, due_ms, unfiled, record FROM furrow_fleet_jobs WHERE " +
                        rest,
                    parameters));
  Jobs jobs;
  jobs.reserve(rows.size());
  for (const sql::Record& row : rows) {
    Job& job = jobs.emplace_back(Job{row.Int(0), row.Int(1), row.Int(2), row.Int(3) != 0,
                                     row.Int(4) != 0, row.Int(5) != 0, row.Int(6), row.Int(7)});
    RETURN_IF_ERROR(FromRecord("job", row.Text(8), job.notes));
    job.message.ParseFromString(job.notes.job());
    job.notes.clear_job();
    job.stored_bytes = kRecordBytes + std::ssize(row.Text(8));
  }
  return jobs;
}

absl::StatusOr<std::optional<Job>> FirstOf(absl::StatusOr<Jobs> jobs) {
  RETURN_IF_ERROR(jobs.status());
  if (jobs->empty()) return std::nullopt;
  return std::move(jobs->front());
}

int64_t SummedValue(const v1::FieldJob& job, const std::string& name) {
  constexpr double kPastAnyJob = 1e9;  // so that no sum overflows
  const google::protobuf::Message* holder = &job;
  if (v1::FieldJob::descriptor()->FindFieldByName(name) == nullptr) holder = &job.summary();
  const FieldDescriptor* field = holder->GetDescriptor()->FindFieldByName(name);
  if (!holder->GetReflection()->HasField(*holder, field)) return -1;
  const double value = holder->GetReflection()->GetDouble(*holder, field);
  return std::llround(std::clamp(value, 0.0, kPastAnyJob) * kSumsPerUnit);
}

// Both take a value for each column, in the table's order.
struct JobStatements {
  JobStatements() {
    std::vector<std::string> columns = {"id",       "fleet_id",    "machine_key", "start_ms",
                                        "end_ms",   "after_break", "sealed",      "superseded",
                                        "due_ms",   "unfiled",     "record",      "machine_id",
                                        "field_id", "operation",   "kind"};
    for (const FieldDescriptor* field : SummedFields()) columns.push_back(field->name());
    std::vector<std::string> places;
    std::vector<std::string> settings;
    for (const std::string& column : columns) {
      places.push_back(Format("$%d", places.size() + 1));
      if (column != "id") settings.push_back(Format("%s = %s", column, places.back()));
    }
    insert =
        Format("INSERT INTO furrow_fleet_jobs (%s) VALUES (%s)", Listed(columns), Listed(places));
    update = Format("UPDATE furrow_fleet_jobs SET %s WHERE id = $1", Listed(settings));
  }

  std::string insert;
  std::string update;
};

}  // namespace

std::span<const FieldDescriptor* const> SummedFields() {
  static const auto kFields = [] {
    std::vector<const FieldDescriptor*> fields;
    const google::protobuf::Descriptor& row = *v1::FleetReportRow::descriptor();
    for (int i = 0; i < row.field_count(); ++i) {
      if (row.field(i)->type() == FieldDescriptor::TYPE_DOUBLE) fields.push_back(row.field(i));
    }
    return fields;
  }();
  return kFields;
}

absl::Status SaveJob(FleetWrite& write, Job& job) {
  static const JobStatements kStatements;
  const v1::FieldJob& message = job.message;
  job.notes.set_job(message.SerializeAsString());
  const std::string record = ToRecord(job.notes);
  job.notes.clear_job();
  std::vector<sql::Parameter> values = {message.job_id(),   write.fleet.id,
                                        job.machine_key,    job.start_ms,
                                        job.end_ms,         job.after_break,
                                        job.sealed,         job.superseded,
                                        job.due_ms,         job.unfiled,
                                        sql::Bytes{record}, message.summary().machine_id(),
                                        message.field_id(), message.summary().operation(),
                                        message.kind()};
  for (const FieldDescriptor* field : SummedFields()) {
    values.emplace_back(SummedValue(message, field->name()));
  }
  const int64_t bytes = kRecordBytes + std::ssize(record);
  const int64_t before = std::exchange(job.stored_bytes, bytes);
  write.fleet.bytes += bytes - before;
  return write.sql.Run(before == 0 ? kStatements.insert : kStatements.update, values);
}

absl::Status DeleteJob(FleetWrite& write, const Job& job) {
  write.fleet.bytes -= job.stored_bytes;
  return write.sql.Run("DELETE FROM furrow_fleet_jobs WHERE id = $1", {job.message.job_id()});
}

absl::Status SealJobs(FleetWrite& write, int64_t machine_key, int64_t from_ms, int64_t to_ms) {
  return write.sql.Run(Format("UPDATE furrow_fleet_jobs SET sealed = 1 WHERE %s AND sealed = 0 AND "
                              "start_ms >= %s AND start_ms < $3 AND end_ms >= $2",
                              kOfMachine, kStartBefore),
                       {machine_key, from_ms, to_ms});
}

absl::StatusOr<Job> GetJob(sql::Session& session, const Fleet& fleet, const std::string& id) {
  ASSIGN_OR_RETURN(Jobs jobs, JobsWhere(session, "id = $1 AND fleet_id + 0 = $2", {id, fleet.id}));
  if (jobs.empty())
    return absl::NotFoundError(Format("fleet %s has no job %s", fleet.name, Quoted(id)));
  return std::move(jobs[0]);
}

absl::StatusOr<Jobs> JobsOfMachine(sql::Session& session, int64_t machine_key, int64_t from_ms,
                                   int64_t to_ms) {
  return JobsWhere(session,
                   Format("%s AND start_ms >= $2 AND start_ms < $3 ORDER BY start_ms", kOfMachine),
                   {machine_key, from_ms, to_ms});
}

absl::StatusOr<std::optional<Job>> AnchorBefore(sql::Session& session, int64_t machine_key,
                                                int64_t time_ms, int64_t latest_break_ms) {
  return FirstOf(JobsWhere(session,
                           Format("%s AND start_ms <= $2 AND (sealed = 1 OR after_break = 1 AND "
                                  "start_ms <= $3) ORDER BY start_ms DESC LIMIT 1",
                                  kOfMachine),
                           {machine_key, time_ms, latest_break_ms}));
}

absl::StatusOr<std::optional<Job>> AnchorAfter(sql::Session& session, int64_t machine_key,
                                               int64_t time_ms, int64_t earliest_break_ms) {
  return FirstOf(JobsWhere(session,
                           Format("%s AND start_ms > $2 AND (sealed = 1 OR after_break = 1 AND "
                                  "start_ms >= $3) ORDER BY start_ms LIMIT 1",
                                  kOfMachine),
                           {machine_key, time_ms, earliest_break_ms}));
}

absl::StatusOr<std::vector<std::string>> SuccessorsOf(sql::Session& session, const Job& job) {
  ASSIGN_OR_RETURN(const sql::Rows rows,
                   session.Query(Format("SELECT id FROM furrow_fleet_jobs WHERE %s AND start_ms >= "
                                        "%s AND start_ms < $3 AND end_ms > $2 ORDER BY start_ms",
                                        kOfMachine, kStartBefore),
                                 {job.machine_key, job.start_ms, job.end_ms}));
  return sql::Convert(rows, [](const sql::Record& row) { return row.Text(0); });
}

absl::StatusOr<Jobs> ForerunnersOf(sql::Session& session, const Job& job) {
  return JobsWhere(session, "machine_key = $1 AND superseded = 1 AND start_ms < $3 AND end_ms > $2",
                   {job.machine_key, job.start_ms, job.end_ms});
}

absl::StatusOr<Jobs> JobsDueBy(sql::Session& session, const Fleet& fleet, int64_t time_ms,
                               size_t count) {
  return JobsWhere(
      session, "fleet_id = $1 AND due_ms > 0 AND due_ms <= $2 ORDER BY due_ms, start_ms LIMIT $3",
      {fleet.id, time_ms, count});
}

absl::StatusOr<Jobs> UnfiledJobs(sql::Session& session, const Fleet& fleet, int64_t dataset_bit) {
  return JobsWhere(session,
                   "fleet_id = $1 AND unfiled > 0 AND unfiled IN ($2, $3) AND due_ms = 0 LIMIT 200",
                   {fleet.id, dataset_bit, kFuelUnfiled | kTractionUnfiled});
}

absl::Status RefileFuelOfAll(FleetWrite& write) {
  return write.sql.Run(
      "UPDATE furrow_fleet_jobs SET unfiled = unfiled | $2 WHERE fleet_id = $1 AND superseded = 0 "
      "AND fuel_l + energy_kwh > -2",
      {write.fleet.id, kFuelUnfiled});
}

std::string JobFilter::Where(std::vector<sql::Parameter>& parameters) const {
  std::string condition = "superseded = 0";
  const auto add = [&](const char* test, sql::Parameter value) {
    parameters.push_back(value);
    condition += Format(" AND %s $%d", test, parameters.size());
  };
  machine_key ? add("machine_key =", *machine_key) : add("fleet_id =", fleet_id);
  add("start_ms >=", from_ms);
  add("start_ms <", to_ms);
  if (!field_id.empty()) add("field_id <> '' AND field_id =", field_id);
  if (!kind.empty()) add("kind =", kind);
  if (open) condition += *open ? " AND due_ms > 0" : " AND due_ms = 0";
  return condition;
}

absl::StatusOr<Jobs> ListJobs(sql::Session& session, const JobFilter& filter,
                              const std::optional<JobPlace>& after, bool newest_first,
                              size_t count) {
  std::vector<sql::Parameter> values = {count};
  std::string rest = filter.Where(values);
  if (after) {
    values.emplace_back(after->start_ms);
    values.emplace_back(after->id);
    rest += Format(" AND (start_ms, id) %s ($%d, $%d)", newest_first ? "<" : ">", values.size() - 1,
                   values.size());
  }
  rest += newest_first ? " ORDER BY start_ms DESC, id DESC" : " ORDER BY start_ms, id";
  return JobsWhere(session, rest + " LIMIT $1", values);
}

}  // namespace furrow::tables
