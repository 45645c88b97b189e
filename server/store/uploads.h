#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/store/removals.h"

namespace furrow {

// Where rows come from. The values are stored.
enum class RowSource : uint8_t { kFiles = 0, kLog = 1, kFleet = 2 };

// What identifies an upload, and what it held.
struct UploadRecord {
  std::string request_id;
  std::string digest;  // empty if the same rows again are no retry of it
  RowSource source = RowSource::kFiles;
  std::string source_name;

  // Set by the store.
  int64_t number = 0;             // from 1 in each dataset
  std::optional<RowRange> added;  // unknown for most uploads from before schema 5
  size_t replaced_rows = 0;
  bool undone = false;
  int64_t create_ms = 0;
};

absl::Status InsertUpload(sql::Session& session, const std::string& dataset_id,
                          const UploadRecord& upload);
absl::Status MarkUndone(sql::Session& session, const std::string& dataset_id, int64_t number);

// The upload that `asked` repeats: the one with its id, or if it has none, one with its digest, and
// by preference one that still stands.
absl::StatusOr<std::optional<UploadRecord>> EarlierUpload(sql::Session& session,
                                                          const std::string& dataset_id,
                                                          const UploadRecord& asked);

absl::StatusOr<std::optional<UploadRecord>> FindUpload(sql::Session& session,
                                                       const std::string& dataset_id,
                                                       int64_t number);

// The latest first, without those that are known to have changed nothing.
absl::StatusOr<std::vector<UploadRecord>> UploadsBefore(sql::Session& session,
                                                        const std::string& dataset_id,
                                                        int64_t number, size_t count);

}  // namespace furrow
