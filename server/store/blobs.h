#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/store/sql/database.h"

namespace furrow {

// Bytes that are in the store but belong to nothing yet. They are written a part at a time, so that
// a large model or upload never holds the write lock for long, and one short transaction then makes
// them visible by keeping them. If none does, they are removed with this object, or by a later
// sweep if the process dies.
class StagedBlob {
 public:
  // Erasing `owner` gives the blob up. If it is not known, erasing any owner does.
  static absl::StatusOr<std::unique_ptr<StagedBlob>> Write(
      sql::Database& database, std::string_view bytes,
      std::optional<std::string_view> owner = std::nullopt);
  StagedBlob(const StagedBlob&) = delete;
  StagedBlob& operator=(const StagedBlob&) = delete;
  ~StagedBlob();

  const std::string& id() const { return id_; }
  size_t size() const { return size_; }

  absl::Status Commit(sql::Transaction& transaction) const;

 private:
  StagedBlob(sql::Database& database, std::string id, size_t size);

  sql::Database& database_;
  std::string id_;
  size_t size_;
};

// NOT_FOUND once its owner has been deleted, and DATA_LOSS if it fails its checksum.
absl::StatusOr<std::string> ReadBlob(sql::Database& database, const std::string& id);

// Gives up the blobs whose ids `select` lists, for the next sweep.
absl::Status ReleaseBlobs(sql::Transaction& transaction, const std::string& select,
                          sql::Parameters parameters);

// Removes the blobs that were released, or staged and long since abandoned.
absl::Status SweepBlobs(sql::Database& database);

// One short write of that. False if there was nothing to remove.
absl::StatusOr<bool> SweepSomeBlobs(sql::Database& database);

// Releases the staged blobs that may be the owner's. False if there were none.
absl::StatusOr<bool> GiveUpStagedBlobs(sql::Database& database, std::string_view owner);

}  // namespace furrow
