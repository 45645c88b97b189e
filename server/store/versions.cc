#include "server/store/versions.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/digest.h"
#include "server/store/rollouts.h"

namespace furrow {
namespace {

constexpr char kSelectVersions[] =
    "SELECT name, task, description, %s, job_id, request_id, creator, number, file_blob, "
    "file_sha256, held_out_blob, create_ms, report_blob FROM furrow_versions %s";

VersionRecord ToVersionRecord(const sql::Record& row) {
  return {row.Text(0), row.Text(1), row.Text(2),  row.Text(3),
          row.Text(4), row.Text(5), row.Text(6),  static_cast<uint32_t>(row.Int(7)),
          row.Text(8), row.Text(9), row.Text(10), row.Int(11),
          row.Text(12)};
}

absl::StatusOr<uint32_t> HighestIn(sql::Session& session, const std::string& name) {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      session.Query("SELECT MAX(number) FROM furrow_versions WHERE name = $1", {name}));
  return rows.empty() ? 0 : rows[0].Int(0);
}

// 0 if the request is new.
absl::StatusOr<uint32_t> EarlierImport(sql::Session& session, const VersionRecord& record) {
  if (record.request_id.empty()) return 0;
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      session.Query(
          "SELECT number, file_sha256 FROM furrow_versions WHERE name = $1 AND request_id = $2",
          {record.name, record.request_id}));
  if (rows.empty()) return 0;
  if (rows[0].Text(1) == record.file_sha256) return rows[0].Int(0);
  return absl::AlreadyExistsError(Format("request_id %s already imported another file, as %s@%d",
                                         Quoted(record.request_id), record.name, rows[0].Int(0)));
}

// Neither database reads a value to tell its length.
absl::StatusOr<int64_t> StoredBytesOf(sql::Session& session, const std::string& name,
                                      uint32_t number) {
  ASSIGN_OR_RETURN(
      const sql::Rows sum,
      session.Query("SELECT SUM(LENGTH(bytes)) FROM furrow_versions JOIN furrow_blobs ON id IN "
                    "(file_blob, held_out_blob, report_blob) WHERE name = $1 AND number = $2",
                    {name, number}));
  return sum[0].Int(0);
}

}  // namespace

absl::Status CheckSameTask(sql::Session& session, const std::string& name,
                           const std::string& task) {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      session.Query("SELECT task FROM furrow_versions WHERE name = $1 LIMIT 1", {name}));
  if (rows.empty() || rows[0].Text(0) == task) return absl::OkStatus();
  return absl::FailedPreconditionError(
      Format("model %s predicts %s, not %s; choose another name", name, rows[0].Text(0), task));
}

absl::StatusOr<AddedVersion> AddVersionIn(sql::Transaction& transaction,
                                          const StagedVersion& staged) {
  sql::Session& sql = transaction.sql;
  const VersionRecord& record = staged.record;
  RETURN_IF_ERROR(CheckSameTask(sql, record.name, record.task));
  ASSIGN_OR_RETURN(const uint32_t highest, HighestIn(sql, record.name));
  ASSIGN_OR_RETURN(
      const sql::Rows counted,
      sql.Query("INSERT INTO furrow_models VALUES ($1, 1) ON CONFLICT (name) DO UPDATE "
                "SET last_number = furrow_models.last_number + 1 RETURNING last_number",
                {record.name}));
  const AddedVersion added{static_cast<uint32_t>(counted[0].Int(0)), highest == 0};
  RETURN_IF_ERROR(staged.file->Commit(transaction));
  RETURN_IF_ERROR(staged.held_out->Commit(transaction));
  if (staged.report) RETURN_IF_ERROR(staged.report->Commit(transaction));
  RETURN_IF_ERROR(sql.Run(
      "INSERT INTO furrow_versions VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)",
      {record.name, added.number, record.task, sql::Bytes{record.description}, staged.file->id(),
       record.file_sha256, staged.held_out->id(), sql::Bytes{record.against_serving}, record.job_id,
       record.request_id, sql::Bytes{record.creator}, transaction.now_ms,
       staged.report ? staged.report->id() : ""}));
  const size_t bytes =
      staged.file->size() + staged.held_out->size() + (staged.report ? staged.report->size() : 0);
  RETURN_IF_ERROR(AddStoredBytes(sql, OwnerOf(record.name), static_cast<int64_t>(bytes)));
  RETURN_IF_ERROR(RecordChange(transaction, {.name = record.name,
                                             .action = record.job_id.empty() ? "import" : "train",
                                             .number = added.number,
                                             .actor = record.creator,
                                             .note = record.job_id}));
  if (added.serves) {
    RETURN_IF_ERROR(PromoteIn(transaction, {.name = record.name,
                                            .to = added.number,
                                            .actor = record.creator,
                                            .note = "the name's first version"}));
  }
  return added;
}

absl::StatusOr<StagedVersion> VersionStore::Stage(VersionRecord record, std::string_view file,
                                                  std::string_view held_out,
                                                  std::string_view report) {
  StagedVersion staged{std::move(record)};
  staged.record.file_sha256 = HexSha256(file);
  const std::string_view owner = OwnerOf(staged.record.name);
  ASSIGN_OR_RETURN(staged.file, StagedBlob::Write(database_, file, owner));
  ASSIGN_OR_RETURN(staged.held_out, StagedBlob::Write(database_, held_out, owner));
  if (!report.empty()) {
    ASSIGN_OR_RETURN(staged.report, StagedBlob::Write(database_, report, owner));
  }
  return staged;
}

absl::StatusOr<uint32_t> VersionStore::Import(const StagedVersion& staged,
                                              const Allowance& allowance) {
  uint32_t number = 0;
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(number, EarlierImport(transaction.sql, staged.record));
    if (number != 0) return absl::OkStatus();
    ASSIGN_OR_RETURN(const AddedVersion added, AddVersionIn(transaction, staged));
    number = added.number;
    return CheckAllowance(transaction.sql, allowance);
  }));
  return number;
}

absl::StatusOr<std::optional<VersionRecord>> VersionStore::Find(const std::string& name,
                                                                uint32_t number) {
  ASSIGN_OR_RETURN(const sql::Rows rows, database_.Query(Format(kSelectVersions, "against_serving",
                                                                "WHERE name = $1 AND number = $2"),
                                                         {name, number}));
  return rows.empty() ? std::nullopt : std::optional(ToVersionRecord(rows[0]));
}

absl::StatusOr<uint32_t> VersionStore::Highest(const std::string& name) {
  return HighestIn(database_, name);
}

absl::StatusOr<std::vector<VersionRecord>> VersionStore::List(const std::string& after_name,
                                                              uint32_t after_number, size_t count,
                                                              std::string_view owner) {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      database_.Query(
          Format(kSelectVersions, "''",
                 "WHERE (name, number) > ($1, $2) AND name LIKE $4 ORDER BY name, number LIMIT $3"),
          {after_name, after_number, count, NamesOf(owner)}));
  return sql::Convert(rows, ToVersionRecord);
}

absl::StatusOr<std::string> VersionStore::ReadFile(const VersionRecord& version) {
  return ReadBlob(database_, version.file_blob);
}

absl::StatusOr<std::string> VersionStore::ReadHeldOut(const VersionRecord& version) {
  return ReadBlob(database_, version.held_out_blob);
}

absl::StatusOr<std::string> VersionStore::ReadReport(const VersionRecord& version) {
  return ReadBlob(database_, version.report_blob);
}

absl::Status VersionStore::Delete(const std::string& name, uint32_t number,
                                  const std::string& actor) {
  const std::string where = " WHERE name = $1 AND number = $2";
  RETURN_IF_ERROR(database_.Write([&](sql::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const Aliases aliases, ReadAliases(transaction.sql, name));
    for (const auto& [alias, versions] : aliases) {
      if (versions.front() != number) continue;
      return absl::FailedPreconditionError(
          Format("the alias %s points at %s@%d; promote another version, or remove the alias",
                 alias, name, number));
    }
    ASSIGN_OR_RETURN(const auto rollout, FindRollout(transaction.sql, name));
    if (rollout && rollout->running() && rollout->candidate == number) {
      return absl::FailedPreconditionError(
          Format("%s@%d is on trial; stop its rollout first", name, number));
    }
    ASSIGN_OR_RETURN(const int64_t bytes, StoredBytesOf(transaction.sql, name, number));
    RETURN_IF_ERROR(AddStoredBytes(transaction.sql, OwnerOf(name), -bytes));
    for (const char* blob : {"file_blob", "held_out_blob", "report_blob"}) {
      RETURN_IF_ERROR(ReleaseBlobs(
          transaction, Format("SELECT %s FROM furrow_versions%s AND %s <> ''", blob, where, blob),
          {name, number}));
    }
    ASSIGN_OR_RETURN(const sql::Rows deleted, transaction.sql.Query("DELETE FROM furrow_versions" +
                                                                        where + " RETURNING number",
                                                                    {name, number}));
    if (deleted.empty()) {
      return absl::NotFoundError(Format("model %s has no version %d", name, number));
    }
    RETURN_IF_ERROR(transaction.sql.Run("DELETE FROM furrow_aliases" + where, {name, number}));
    return RecordChange(transaction,
                        {.name = name, .action = "delete", .number = number, .actor = actor});
  }));
  SweepBlobs(database_).IgnoreError();  // a later sweep finishes the work
  return absl::OkStatus();
}

}  // namespace furrow
