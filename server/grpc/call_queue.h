#pragma once

#include <grpcpp/completion_queue.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <shared_mutex>
#include <thread>
#include <vector>

namespace furrow {

// A completion queue, and the thread that reads it.
class CallQueue {
 public:
  // A tag points at one of these, which gets gRPC's `ok`. It must not block, and may delete itself.
  using Event = std::function<void(bool ok)>;

  explicit CallQueue(std::unique_ptr<grpc::ServerCompletionQueue> queue)
      : queue_(std::move(queue)) {}
  // The server must have shut down.
  ~CallQueue();

  // Once the server has started.
  void Start();

  // Runs `ask`, which asks gRPC for an event, unless the queue is closing.
  template <typename Ask>
  bool IfOpen(const Ask& ask) {
    const std::shared_lock lock(open_mutex_);
    if (open_) ask(queue_->cq());
    return open_;
  }

  // For the queue's own thread: runs `send` once the events that are ready have been handled.
  // Answering several calls and then sending their replies keeps each step's code in the caches.
  void Defer(std::function<void()> send);

  // For any thread: whether the caller has got the one place for a task of RunInSpareTime.
  bool ReserveSpareTime() { return !spare_time_reserved_.exchange(true); }

  // For the queue's own thread, after that: runs a brief task once no event is ready, or a
  // millisecond from now, so that a flood of events only slows the tasks.
  void RunInSpareTime(std::function<void()> task);

 private:
  using Clock = std::chrono::steady_clock;

  void ReadUntilShutDown();
  void RunWhatIsDue(bool idle);

  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::shared_mutex open_mutex_;
  bool open_ = true;  // guarded by open_mutex_
  std::vector<std::function<void()>> deferred_;
  Clock::time_point deferred_until_;
  std::atomic<bool> spare_time_reserved_ = false;
  std::function<void()> task_;
  Clock::time_point task_until_;
  std::jthread reader_;
};

}  // namespace furrow
