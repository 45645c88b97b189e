#include "server/grpc/call_queue.h"

#include <malloc.h>
#include <spdlog/spdlog.h>

#include <thread>

namespace furrow {

CallQueue::~CallQueue() {
  {
    const std::unique_lock lock(open_mutex_);
    open_ = false;
  }
  queue_->Shutdown();
  std::unique_lock lock(mutex_);
  thread_ended_.wait(lock, [this] { return threads_ == 0; });
  void* tag = nullptr;
  // A queue must be seen empty, also one whose server never started.
  for (bool ok = false; queue_->Next(&tag, &ok);) continue;
}

void CallQueue::IfOpen(const std::function<void(grpc::ServerCompletionQueue*)>& ask) {
  const std::shared_lock lock(open_mutex_);
  if (open_) ask(queue_.get());
}

void CallQueue::KeepAThreadFree() {
  const std::lock_guard lock(mutex_);
  if (free_threads_ > 0) return;
  try {
    std::thread(&CallQueue::Run, this).detach();
    ++threads_;
    ++free_threads_;
  } catch (const std::system_error& error) {
    spdlog::error("cannot start a thread, so calls wait: {}", error.what());
  }
}

void CallQueue::Run() {
  constexpr std::chrono::seconds kLongestRest(5);
  std::unique_lock lock(mutex_, std::defer_lock);
  while (true) {
    void* tag = nullptr;
    bool ok = false;
    const auto next = queue_->AsyncNext(&tag, &ok, std::chrono::system_clock::now() + kLongestRest);
    lock.lock();
    --free_threads_;
    if (next == grpc::CompletionQueue::SHUTDOWN) break;
    if (next == grpc::CompletionQueue::GOT_EVENT) {
      lock.unlock();
      // A copy, as an event may delete its owner.
      Event (*static_cast<Event*>(tag))(ok);
      lock.lock();
    } else if (free_threads_ > 1) {
      // The last spare thread of a busy spell. glibc would keep what the spell's calls took.
      if (free_threads_ == 2) malloc_trim(0);
      break;
    }
    ++free_threads_;
    lock.unlock();
  }
  --threads_;
  thread_ended_.notify_all();
}

}  // namespace furrow
