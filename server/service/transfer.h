#pragma once

#include <algorithm>

#include <span>
#include <string>
#include <vector>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/service/call.h"
#include "server/service/large_calls.h"
#include "server/service/limits.h"
#include "server/service/stream.h"

namespace furrow {

// Moving files through streams.

// Reads the first message of an upload, which must have the header.
template <typename Request>
absl::StatusOr<Request> ReadOpening(Stream& stream) {
  Request first;
  RETURN_IF_ERROR(stream.Read(&first).status());
  if (first.has_header()) return first;
  return absl::InvalidArgumentError("the stream's first message has no header");
}

// One upload's part of the bytes that all may hold. They count as they arrive, so a caller that
// only announces a large file takes no room from the others.
class UploadRoom {
 public:
  explicit UploadRoom(std::atomic<size_t>& all) : all_(all) {}
  UploadRoom(const UploadRoom&) = delete;
  UploadRoom& operator=(const UploadRoom&) = delete;
  ~UploadRoom() { all_ -= own_; }

  absl::Status Take(size_t bytes);

 private:
  std::atomic<size_t>& all_;
  size_t own_ = 0;
};

// Reads the rest of an upload's `data` as files of the given sizes.
template <typename File = std::string, typename Request>
absl::StatusOr<std::vector<File>> ReadData(Stream& stream, Request message,
                                           std::span<const size_t> sizes, UploadRoom& room) {
  std::vector<File> files(sizes.size());
  size_t file = 0;
  const auto skip_whole_files = [&] {
    while (file < sizes.size() && files[file].size() == sizes[file]) ++file;
  };
  for (bool more = true; more;) {
    RETURN_IF_ERROR(room.Take(message.data().size()));
    for (std::string_view data = message.data(); !data.empty();) {
      skip_whole_files();
      if (file == sizes.size()) {
        return absl::InvalidArgumentError("the stream has more data than its header says");
      }
      const size_t count = std::min(data.size(), sizes[file] - files[file].size());
      files[file].reserve(sizes[file]);
      files[file].append(data.substr(0, count));
      data.remove_prefix(count);
    }
    ASSIGN_OR_RETURN(more, stream.Read(&message));
    if (more && message.has_header()) {
      return absl::InvalidArgumentError("only the stream's first message may have a header");
    }
  }
  skip_whole_files();
  if (file == sizes.size()) return files;
  return absl::InvalidArgumentError(
      Format("the stream ended after %d of the %d bytes of file %d; nothing was stored",
             files[file].size(), sizes[file], file + 1));
}

// The files of one upload, with its turn to read them.
template <typename File>
struct Upload {
  std::unique_ptr<UploadRoom> room;
  LargeCalls::Turn turn;
  std::vector<File> files;
};

// Bounds the memory of uploads. Their bytes are counted while they arrive, and then one at a time
// is read, which takes several times its size. Thread-safe.
class Uploads {
 public:
  template <typename File = std::string, typename Request>
  absl::StatusOr<Upload<File>> Receive(const Call& call, Stream& stream, const Request& first,
                                       const std::vector<size_t>& sizes) {
    Upload<File> upload{std::make_unique<UploadRoom>(bytes_)};
    ASSIGN_OR_RETURN(upload.files, ReadData<File>(stream, first, sizes, *upload.room));
    ASSIGN_OR_RETURN(upload.turn, reading_.Enter(/*bytes=*/0, call.deadline));
    RETURN_IF_ERROR(call.CheckWanted());
    return upload;
  }

 private:
  std::atomic<size_t> bytes_ = 0;
  LargeCalls reading_{/*most_running=*/1, /*most_bytes=*/0};
};

absl::Status UploadTooLarge();

// As v1.Chunks that any client accepts.
absl::Status WriteChunks(Stream& stream, std::string_view bytes);

}  // namespace furrow
