#include "server/store/uploads.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

constexpr char kSelectUploads[] =
    "SELECT request_id, digest, source, source_name, number, first_row, row_count, replaced_rows, "
    "undone, create_ms FROM furrow_uploads WHERE dataset_id = $1 AND %s";

UploadRecord ToUploadRecord(const sql::Record& row) {
  const RowRange added = {static_cast<size_t>(row.Int(5)), static_cast<size_t>(row.Int(6))};
  return {.request_id = row.Text(0),
          .digest = row.Text(1),
          .source = static_cast<RowSource>(row.Int(2)),
          .source_name = row.Text(3),
          .number = row.Int(4),
          .added = row.Int(6) < 0 ? std::nullopt : std::optional(added),
          .replaced_rows = static_cast<size_t>(row.Int(7)),
          .undone = row.Int(8) != 0,
          .create_ms = row.Int(9)};
}

absl::StatusOr<std::optional<UploadRecord>> OneUpload(sql::Session& session, const char* condition,
                                                      sql::Parameters parameters) {
  ASSIGN_OR_RETURN(const sql::Rows rows,
                   session.Query(Format(kSelectUploads, condition), parameters));
  if (rows.empty()) return std::nullopt;
  return ToUploadRecord(rows[0]);
}

}  // namespace

absl::Status InsertUpload(sql::Session& session, const std::string& dataset_id,
                          const UploadRecord& upload) {
  // The space keeps a made-up id apart from every caller's.
  const std::string id =
      upload.request_id.empty() ? Format("none %d", upload.number) : upload.request_id;
  const RowRange added = upload.added.value_or(RowRange());
  return session.Run(
      "INSERT INTO furrow_uploads (dataset_id, request_id, digest, source, source_name, number, "
      "first_row, row_count, replaced_rows, create_ms) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
      {dataset_id, id, upload.digest, static_cast<int>(upload.source),
       sql::Bytes{upload.source_name}, upload.number, added.first_row, added.rows,
       upload.replaced_rows, upload.create_ms});
}

absl::Status MarkUndone(sql::Session& session, const std::string& dataset_id, int64_t number) {
  return session.Run("UPDATE furrow_uploads SET undone = 1 WHERE dataset_id = $1 AND number = $2",
                     {dataset_id, number});
}

absl::StatusOr<std::optional<UploadRecord>> EarlierUpload(sql::Session& session,
                                                          const std::string& dataset_id,
                                                          const UploadRecord& asked) {
  if (!asked.request_id.empty()) {
    return OneUpload(session, "request_id = $2", {dataset_id, asked.request_id});
  }
  return OneUpload(session, "digest = $2 ORDER BY undone, number DESC LIMIT 1",
                   {dataset_id, asked.digest});
}

absl::StatusOr<std::optional<UploadRecord>> FindUpload(sql::Session& session,
                                                       const std::string& dataset_id,
                                                       int64_t number) {
  return OneUpload(session, "number = $2", {dataset_id, number});
}

absl::StatusOr<std::vector<UploadRecord>> UploadsBefore(sql::Session& session,
                                                        const std::string& dataset_id,
                                                        int64_t number, size_t count) {
  ASSIGN_OR_RETURN(const sql::Rows rows,
                   session.Query(Format(kSelectUploads,
                                        "number < $2 AND (row_count <> 0 OR replaced_rows > 0) "
                                        "ORDER BY number DESC LIMIT $3"),
                                 {dataset_id, number, count}));
  return sql::Convert(rows, ToUploadRecord);
}

}  // namespace furrow
