#include "server/service/gate/stream.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/service/gate/call.h"
#include "server/service/gate/request_scan.h"
#include "server/threads/periodic.h"

namespace furrow {

Stream::~Stream() {
  const std::lock_guard lock(all_.mutex_);
  all_.streams_.erase(this);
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
  if (edit_) edit_(*message);
  return true;
}

absl::Status Stream::Write(const google::protobuf::Message& message) {
  const std::string bytes = message.SerializeAsString();
  return WhileWatched([&] { return channel_.Write(bytes); }) ? absl::OkStatus() : CallerHasGone();
}

absl::Status Stream::Pause(std::chrono::milliseconds time) {
  std::this_thread::sleep_for(time);
  RETURN_IF_ERROR(CheckNotStopping());
  return channel_.IsBroken() ? CallerHasGone() : absl::OkStatus();
}

absl::Status Stream::CheckNotStopping() const {
  return all_.stopping_ ? ServiceIsStopping() : absl::OkStatus();
}

absl::Status Stream::BrokenBy() const {
  const std::lock_guard lock(all_.mutex_);
  return broken_by_;
}

OpenStreams::OpenStreams(std::chrono::milliseconds patience) {
  const auto stalled = [patience](const Stream& stream) {
    if (!stream.StalledFor(patience)) return absl::OkStatus();
    return absl::CancelledError(Format("the stream waited %g s for its caller to send or to read",
                                       patience.count() / 1000.0));
  };
  watchdog_ = Periodically(patience / 10, [this, stalled] { BreakFor(stalled); });
}

std::unique_ptr<Stream> OpenStreams::Open(Channel& channel, std::string_view owner,
                                          std::function<absl::Status()> check) {
  std::unique_ptr<Stream> stream(new Stream(*this, channel, owner, std::move(check)));
  const std::lock_guard lock(mutex_);
  streams_.insert(stream.get());
  return stream;
}

void OpenStreams::DisplaceOneOf(std::string_view owner) {
  const std::lock_guard lock(mutex_);
  Stream* idlest = nullptr;
  for (Stream* stream : streams_) {
    if (stream->owner_ != owner || !stream->broken_by_.ok()) continue;
    if (idlest == nullptr || stream->blocked_since_.load() < idlest->blocked_since_.load())
      idlest = stream;
  }
  if (idlest == nullptr) return;
  idlest->broken_by_ = absl::ResourceExhaustedError(
      "the replica is full, and this owner has more than its share of the streams; try again");
  idlest->channel_.Break(idlest->broken_by_);
}

size_t OpenStreams::count() const {
  const std::lock_guard lock(mutex_);
  return streams_.size();
}

void OpenStreams::BreakFor(const std::function<absl::Status(const Stream&)>& reason_of) {
  const std::lock_guard lock(mutex_);
  for (Stream* stream : streams_) {
    if (!stream->broken_by_.ok()) continue;
    stream->broken_by_ = reason_of(*stream);
    if (!stream->broken_by_.ok()) stream->channel_.Break(stream->broken_by_);
  }
}

void OpenStreams::Recheck() {
  BreakFor([](const Stream& stream) { return stream.check_(); });
}

void OpenStreams::EndAll() {
  // A reply that is on its way is written well within a step.
  constexpr std::chrono::milliseconds kStep(50);
  constexpr int kSteps = 20;
  Stop();
  for (int step = 1; step <= kSteps && count() > 0; ++step) {
    std::this_thread::sleep_for(kStep);
    BreakFor([&](const Stream& stream) {
      return step == kSteps || stream.StalledFor(kStep) ? ServiceIsStopping() : absl::OkStatus();
    });
  }
}

}  // namespace furrow
