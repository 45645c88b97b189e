#pragma once

#include "clients/cli/remote/connection.h"
#include "engine/data/files/text/utf8.h"
#include "server/service/messages/limits.h"

namespace furrow {

// The first message of an upload of `files`.
v1::UploadDatasetRequest UploadOpening(const UploadFlags& flags,
                                       const std::vector<NamedBytes>& files);

// Sends the files, and tells the readers' notes.
absl::StatusOr<v1::UploadDatasetResponse> UploadFiles(const Connection& connection,
                                                      const v1::UploadDatasetRequest& opening,
                                                      std::vector<NamedBytes> files);

// Such as "dataset jobs has 24 rows: 4 added, 20 there already (upload ID)".
std::string Summary(const v1::UploadDatasetResponse& uploaded);

v1::ReadSettings SettingsOf(const ReadOptions& options);

// For a request that holds its files whole. This leaves room for the rest of it.
inline constexpr size_t kMostAttachedBytes = kMaxRequestBytes - (size_t{256} << 10);

inline size_t BytesIn(const std::vector<NamedBytes>& files) {
  size_t bytes = 0;
  for (const NamedBytes& file : files) bytes += file.name.size() + file.bytes.size();
  return bytes;
}

void AttachFiles(std::vector<NamedBytes> files, auto& request) {
  for (NamedBytes& file : files) {
    v1::InputFile& attached = *request.add_files();
    attached.set_name(EscapedUnlessUtf8(file.name));
    attached.set_data(std::move(file.bytes));
  }
}

}  // namespace furrow
