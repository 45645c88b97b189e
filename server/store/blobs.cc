#include "server/store/blobs.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/digest.h"
#include "server/store/erasures.h"

namespace furrow {
namespace {

constexpr size_t kPartBytes = size_t{1} << 20;

// Far longer than the largest upload takes to write.
constexpr std::chrono::milliseconds kStagingTime = std::chrono::hours(1);

constexpr int kMostPartsPerStep = 500;

std::string Overdue(const sql::Database& database) {
  return Format("furrow_loose_blobs WHERE keep_until_ms < %s", database.backend().dialect.now_ms);
}

// Removes about a part's worth of bytes, since SQLite needs that much free disk to do so.
absl::Status SweepSome(const sql::Database& database, sql::Session& sql) {
  ASSIGN_OR_RETURN(
      const sql::Rows parts,
      sql.Query(
          Format("SELECT loose.id, part, LENGTH(bytes) FROM (SELECT id FROM %s LIMIT $1) AS loose "
                 "LEFT JOIN furrow_blobs ON furrow_blobs.id = loose.id LIMIT $1",
                 Overdue(database)),
          {kMostPartsPerStep}));
  size_t bytes = 0;
  for (const sql::Record& part : parts) {
    const std::string& id = part.Text(0);
    RETURN_IF_ERROR(
        sql.Run("DELETE FROM furrow_blobs WHERE id = $1 AND part = $2", {id, part.Int(1)}));
    RETURN_IF_ERROR(
        sql.Run("DELETE FROM furrow_loose_blobs WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM "
                "furrow_blobs WHERE id = $1)",
                {id}));
    bytes += part.Int(2);
    if (bytes > kPartBytes / 2) break;
  }
  return absl::OkStatus();
}

}  // namespace

StagedBlob::StagedBlob(sql::Database& database, std::string id, size_t size)
    : database_(database), id_(std::move(id)), size_(size) {}

absl::StatusOr<std::unique_ptr<StagedBlob>> StagedBlob::Write(
    sql::Database& database, std::string_view bytes, std::optional<std::string_view> owner) {
  const std::string id = owner ? Format("%s-%s", OwnerTag(*owner), RandomHex(23)) : RandomHex(32);
  std::unique_ptr<StagedBlob> blob(new StagedBlob(database, id, bytes.size()));
  // The last part is shorter than the others, even if that leaves it empty.
  for (size_t part = 0; part <= bytes.size() / kPartBytes; ++part) {
    const std::string_view piece = bytes.substr(part * kPartBytes, kPartBytes);
    const std::string checksum = Checksum(piece);
    RETURN_IF_ERROR(database.CheckRoom(piece.size()));
    RETURN_IF_ERROR(database.Write([&](sql::Transaction& transaction) {
      RETURN_IF_ERROR(CheckNotErased(transaction.sql, owner.value_or("")));
      // With every part, in case a sweep came between two of them.
      RETURN_IF_ERROR(transaction.sql.Run(
          "INSERT INTO furrow_loose_blobs VALUES ($1, $2) ON CONFLICT DO NOTHING",
          {blob->id_, transaction.now_ms + kStagingTime.count()}));
      return transaction.sql.Run("INSERT INTO furrow_blobs VALUES ($1, $2, $3, $4)",
                                 {blob->id_, part, sql::Bytes{piece}, sql::Bytes{checksum}});
    }));
  }
  return blob;
}

// Only the store knows whether the blob was kept: a commit can succeed and its reply be lost.
StagedBlob::~StagedBlob() {
  const auto loose = database_.Query("SELECT id FROM furrow_loose_blobs WHERE id = $1", {id_});
  if (!loose.ok() || loose->empty()) return;
  const absl::Status released = database_.Write([this](sql::Transaction& transaction) {
    return transaction.sql.Run("UPDATE furrow_loose_blobs SET keep_until_ms = 0 WHERE id = $1",
                               {id_});
  });
  if (released.ok()) SweepBlobs(database_).IgnoreError();
}

absl::Status StagedBlob::Commit(sql::Transaction& transaction) const {
  ASSIGN_OR_RETURN(const sql::Rows parts,
                   transaction.sql.Query("SELECT COUNT(*) FROM furrow_blobs WHERE id = $1", {id_}));
  if (static_cast<size_t>(parts[0].Int(0)) != size_ / kPartBytes + 1) {
    return absl::UnavailableError(
        "writing to the store was given up, after an hour or for an erasure");
  }
  return transaction.sql.Run("DELETE FROM furrow_loose_blobs WHERE id = $1", {id_});
}

absl::StatusOr<std::string> ReadBlob(sql::Database& database, const std::string& id) {
  std::string bytes;
  for (size_t part = 0; bytes.size() == part * kPartBytes; ++part) {
    ASSIGN_OR_RETURN(
        const sql::Rows rows,
        database.Query("SELECT bytes, checksum FROM furrow_blobs WHERE id = $1 AND part = $2",
                       {id, part}));
    if (rows.empty()) return absl::NotFoundError("it is no longer in the store");
    if (Checksum(rows[0].Text(0)) != rows[0].Text(1)) {
      return absl::DataLossError("its stored bytes fail their checksum");
    }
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

absl::StatusOr<bool> SweepSomeBlobs(sql::Database& database) {
  ASSIGN_OR_RETURN(const sql::Rows any,
                   database.Query(Format("SELECT id FROM %s LIMIT 1", Overdue(database)), {}));
  if (any.empty()) return false;
  RETURN_IF_ERROR(database.Write(
      [&](sql::Transaction& transaction) { return SweepSome(database, transaction.sql); }));
  return true;
}

absl::Status SweepBlobs(sql::Database& database) {
  for (bool more = true; more;) {
    ASSIGN_OR_RETURN(more, SweepSomeBlobs(database));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> GiveUpStagedBlobs(sql::Database& database, std::string_view owner) {
  const std::string where = " WHERE keep_until_ms > 0 AND (id LIKE $1 OR id NOT LIKE '%-%')";
  const std::string ids = OwnerTag(owner) + "-%";
  ASSIGN_OR_RETURN(const sql::Rows any,
                   database.Query("SELECT id FROM furrow_loose_blobs" + where + " LIMIT 1", {ids}));
  if (any.empty()) return false;
  RETURN_IF_ERROR(database.Write([&](sql::Transaction& transaction) {
    return transaction.sql.Run("UPDATE furrow_loose_blobs SET keep_until_ms = 0" + where, {ids});
  }));
  return true;
}

}  // namespace furrow
