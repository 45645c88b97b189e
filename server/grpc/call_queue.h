#pragma once

#include <grpcpp/completion_queue.h>

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <shared_mutex>

namespace furrow {

// A completion queue, and the threads that run its events. An event may block, so one thread is
// always kept free to read the sockets and to refuse what is too much. The gate's limits bound the
// rest. Thread-safe.
class CallQueue {
 public:
  // A tag points at one of these. `ok` is gRPC's.
  using Event = std::function<void(bool ok)>;

  explicit CallQueue(std::unique_ptr<grpc::ServerCompletionQueue> queue)
      : queue_(std::move(queue)) {}

  // The server must have shut down.
  ~CallQueue();

  // Runs `ask`, which asks gRPC for an event, unless the queue is closing.
  void IfOpen(const std::function<void(grpc::ServerCompletionQueue*)>& ask);

  // For an event that is about to take time, and once at the start.
  void KeepAThreadFree();

 private:
  void Run();

  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::shared_mutex open_mutex_;
  bool open_ = true;  // guarded by open_mutex_

  std::mutex mutex_;
  std::condition_variable thread_ended_;
  size_t threads_ = 0;  // guarded by mutex_, as is free_threads_
  size_t free_threads_ = 0;
};

}  // namespace furrow
