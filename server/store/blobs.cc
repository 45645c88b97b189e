#include "server/store/blobs.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/digest.h"

namespace furrow {
namespace {

constexpr size_t kPartBytes = size_t{1} << 20;

// Far longer than the largest upload takes to write.
constexpr std::chrono::milliseconds kStagingTime = std::chrono::hours(1);

constexpr int kBlobsPerSweep = 32;

// Does nothing to a blob that has been kept.
absl::Status RemoveIfLoose(sql::Transaction& transaction, const std::string& id) {
  ASSIGN_OR_RETURN(
      const sql::Rows loose,
      transaction.sql.Query("DELETE FROM furrow_loose_blobs WHERE id = $1 RETURNING id", {id}));
  if (loose.empty()) return absl::OkStatus();
  return transaction.sql.Run("DELETE FROM furrow_blobs WHERE id = $1", {id});
}

}  // namespace

StagedBlob::StagedBlob(sql::Database& database, size_t size)
    : database_(database), id_(RandomHex(32)), size_(size) {}

absl::StatusOr<std::unique_ptr<StagedBlob>> StagedBlob::Write(sql::Database& database,
                                                              std::string_view bytes) {
  std::unique_ptr<StagedBlob> blob(new StagedBlob(database, bytes.size()));
  // The last part is shorter than the others, even if that leaves it empty.
  for (size_t part = 0; part <= bytes.size() / kPartBytes; ++part) {
    RETURN_IF_ERROR(database.Write([&](sql::Transaction& transaction) {
      // With every part, in case a sweep came between two of them.
      RETURN_IF_ERROR(transaction.sql.Run(
          "INSERT INTO furrow_loose_blobs VALUES ($1, $2) ON CONFLICT DO NOTHING",
          {blob->id_, transaction.now_ms + kStagingTime.count()}));
      return transaction.sql.Run(
          "INSERT INTO furrow_blobs VALUES ($1, $2, $3)",
          {blob->id_, part, sql::Bytes{bytes.substr(part * kPartBytes, kPartBytes)}});
    }));
  }
  return blob;
}

// Only the store knows whether the blob was kept: a commit can succeed and its reply be lost.
StagedBlob::~StagedBlob() {
  const auto loose = database_.Query("SELECT id FROM furrow_loose_blobs WHERE id = $1", {id_});
  if (!loose.ok() || loose->empty()) return;
  database_.Write([this](sql::Transaction& transaction) { return RemoveIfLoose(transaction, id_); })
      .IgnoreError();
}

absl::Status StagedBlob::Keep(sql::Transaction& transaction) const {
  ASSIGN_OR_RETURN(const sql::Rows parts,
                   transaction.sql.Query("SELECT COUNT(*) FROM furrow_blobs WHERE id = $1", {id_}));
  if (static_cast<size_t>(parts[0].Int(0)) != size_ / kPartBytes + 1) {
    return absl::UnavailableError("writing to the store took over an hour, and was given up");
  }
  return transaction.sql.Run("DELETE FROM furrow_loose_blobs WHERE id = $1", {id_});
}

absl::StatusOr<std::string> ReadBlob(sql::Database& database, const std::string& id) {
  std::string bytes;
  for (size_t part = 0; bytes.size() == part * kPartBytes; ++part) {
    ASSIGN_OR_RETURN(
        const sql::Rows rows,
        database.Query("SELECT bytes FROM furrow_blobs WHERE id = $1 AND part = $2", {id, part}));
    if (rows.empty()) return absl::NotFoundError("it is no longer in the store");
    bytes += rows[0].Text(0);
  }
  return bytes;
}

absl::Status ReleaseBlobs(sql::Transaction& transaction, const std::string& select,
                          sql::Parameters parameters) {
  return transaction.sql.Run(
      Format("INSERT INTO furrow_loose_blobs SELECT released.*, 0 FROM (%s) AS released", select),
      parameters);
}

absl::Status SweepBlobs(sql::Database& database) {
  const std::string overdue =
      Format("SELECT id FROM furrow_loose_blobs WHERE keep_until_ms < %s LIMIT %d",
             database.backend().dialect.now_ms, kBlobsPerSweep);
  while (true) {
    ASSIGN_OR_RETURN(const sql::Rows blobs, database.Query(overdue, {}));
    if (blobs.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(database.Write([&](sql::Transaction& transaction) {
      for (const sql::Row& blob : blobs) RETURN_IF_ERROR(RemoveIfLoose(transaction, blob.Text(0)));
      return absl::OkStatus();
    }));
  }
}

}  // namespace furrow
