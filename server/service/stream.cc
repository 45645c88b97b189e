#include "server/service/stream.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/service/request_scan.h"
#include "server/threads/periodic.h"

namespace furrow {
namespace {

absl::Status CallerHasGone() { return absl::CancelledError("the caller has gone"); }

}  // namespace

Stream::~Stream() {
  const std::lock_guard lock(owner_.mutex_);
  owner_.streams_.erase(this);
}

template <typename Transfer>
bool Stream::WhileWatched(const Transfer& transfer) {
  blocked_since_ = Clock::now();
  const bool moved = transfer();
  blocked_since_ = Clock::time_point::max();
  return moved;
}

bool Stream::ReadUnparsed(std::string* bytes) {
  if (!WhileWatched([&] { return channel_.Read(bytes); })) return false;
  bytes_read_ += bytes->size();
  return true;
}

absl::StatusOr<bool> Stream::Read(google::protobuf::Message* message) {
  std::string bytes;
  if (!ReadUnparsed(&bytes)) return false;
  RETURN_IF_ERROR(ParseRequest(bytes, message));
  return true;
}

absl::Status Stream::Write(const google::protobuf::Message& message) {
  const std::string bytes = message.SerializeAsString();
  return WhileWatched([&] { return channel_.Write(bytes); }) ? absl::OkStatus() : CallerHasGone();
}

absl::Status Stream::Pause(std::chrono::milliseconds time) {
  std::this_thread::sleep_for(time);
  if (owner_.stopping_) return absl::UnavailableError("the service is stopping");
  return channel_.IsBroken() ? CallerHasGone() : absl::OkStatus();
}

OpenStreams::OpenStreams(size_t most, std::chrono::milliseconds patience)
    : most_(most),
      watchdog_(Periodically(patience / 10, [this, patience] { BreakStalled(patience); })) {}

absl::StatusOr<std::unique_ptr<Stream>> OpenStreams::Open(Channel& channel) {
  const std::lock_guard lock(mutex_);
  if (streams_.size() >= most_) {
    return absl::ResourceExhaustedError(Format("%d streams are open already; try again", most_));
  }
  std::unique_ptr<Stream> stream(new Stream(*this, channel));
  streams_.insert(stream.get());
  return stream;
}

void OpenStreams::BreakStalled(std::chrono::milliseconds patience) {
  const std::lock_guard lock(mutex_);
  for (Stream* stream : streams_) {
    if (stream->blocked_since_.load() < Stream::Clock::now() - patience) stream->channel_.Break();
  }
}

}  // namespace furrow
