#pragma once

#include <google/protobuf/message.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <set>
#include <thread>

#include "absl/status/statusor.h"

namespace furrow {

// A streaming call's messages, as a transport carries them.
class Channel {
 public:
  virtual ~Channel() = default;

  // Both block, and return false once the caller has finished sending or has gone.
  virtual bool Read(std::string* message) = 0;
  virtual bool Write(const std::string& message) = 0;

  virtual bool IsBroken() const = 0;

  // Why Read returned false, if a message came that the transport could not decode.
  virtual absl::Status Fault() const { return absl::OkStatus(); }

  // Ends the call with this status, and makes a blocked Read or Write return. Called from another
  // thread.
  virtual void Break(const absl::Status& reason) = 0;
};

class OpenStreams;

using RequestEdit = std::function<void(google::protobuf::Message&)>;

// A streaming call, as its handler sees it.
class Stream {
 public:
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  // False at the end. A caller that breaks off looks the same, so a handler that must have all of
  // its input needs to be told how much there is.
  absl::StatusOr<bool> Read(google::protobuf::Message* message);

  // Read applies it to each message.
  void EditRequestsWith(RequestEdit edit) { edit_ = std::move(edit); }

  // The caller must parse them with ParseRequest, and then use QualifyNames.
  bool ReadUnparsed(std::string* bytes);

  size_t bytes_read() const { return bytes_read_; }

  absl::Status Write(const google::protobuf::Message& message);

  // Sleeps, and then fails if the caller has gone or the service is stopping.
  absl::Status Pause(std::chrono::milliseconds time);

  absl::Status CheckNotStopping() const;

  // Why the service broke it; OK if it did not.
  absl::Status BrokenBy() const;

 private:
  friend class OpenStreams;
  using Clock = std::chrono::steady_clock;

  Stream(OpenStreams& all, Channel& channel, std::string_view owner,
         std::function<absl::Status()> check)
      : all_(all), channel_(channel), owner_(owner), check_(std::move(check)) {}

  bool StalledFor(std::chrono::milliseconds time) const {
    return blocked_since_.load() < Clock::now() - time;
  }

  template <typename Transfer>
  bool WhileWatched(const Transfer& transfer);

  OpenStreams& all_;
  Channel& channel_;
  std::string owner_;
  std::function<absl::Status()> check_;
  RequestEdit edit_;
  absl::Status broken_by_;  // guarded by the mutex of all_
  size_t bytes_read_ = 0;
  std::atomic<Clock::time_point> blocked_since_ = Clock::time_point::max();
};

// Watches the streams, each of which holds a thread, and breaks those whose caller has stalled.
// Thread-safe.
class OpenStreams {
 public:
  explicit OpenStreams(std::chrono::milliseconds patience);

  // This object and `channel` must outlive the stream.
  // `check` says whether its caller may go on.
  std::unique_ptr<Stream> Open(Channel& channel, std::string_view owner,
                               std::function<absl::Status()> check = absl::OkStatus);

  // To make room for another's: breaks the owner's stream that has waited longest on its caller.
  void DisplaceOneOf(std::string_view owner);

  // Breaks those that fail their check.
  void Recheck();

  // Ends the streams that only wait for news. Those that move data are left to finish.
  void Stop() { stopping_ = true; }

  // Ends them all within a second, each if possible after the reply that it is working on.
  void EndAll();

 private:
  friend class Stream;

  size_t count() const;

  // Breaks each stream for which there is a reason.
  void BreakFor(const std::function<absl::Status(const Stream&)>& reason_of);

  std::atomic<bool> stopping_ = false;
  mutable std::mutex mutex_;
  std::set<Stream*> streams_;  // guarded by mutex_
  std::jthread watchdog_;
};

}  // namespace furrow
