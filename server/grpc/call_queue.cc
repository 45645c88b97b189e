#include "server/grpc/call_queue.h"

#include <mutex>
#include <utility>

namespace furrow {

CallQueue::~CallQueue() {
  {
    const std::unique_lock lock(open_mutex_);
    open_ = false;
  }
  queue_->Shutdown();
  // A queue must be seen empty, also one whose server never started.
  if (!reader_.joinable()) ReadUntilShutDown();
}

void CallQueue::Start() {
  reader_ = std::jthread([this] { ReadUntilShutDown(); });
}

void CallQueue::Defer(std::function<void()> send) {
  constexpr std::chrono::microseconds kLongestDelay(250);
  if (deferred_.empty()) deferred_until_ = Clock::now() + kLongestDelay;
  deferred_.push_back(std::move(send));
}

void CallQueue::RunInSpareTime(std::function<void()> task) {
  constexpr std::chrono::milliseconds kLongestDelay(1);
  task_until_ = Clock::now() + kLongestDelay;
  task_ = std::move(task);
}

// A task goes before replies that can still wait, so that its own reply joins them.
void CallQueue::RunWhatIsDue(bool idle) {
  const Clock::time_point now = Clock::now();
  if (!deferred_.empty() && (now >= deferred_until_ || (idle && !task_))) {
    for (const auto& send : deferred_) send();
    deferred_.clear();
  } else if (task_ && (idle || now >= task_until_)) {
    // The task may end a turn, and so begin the one that reserves the place next.
    spare_time_reserved_ = false;
    std::exchange(task_, nullptr)();
  }
}

void CallQueue::ReadUntilShutDown() {
  const auto has_work = [this] { return !deferred_.empty() || task_; };
  for (grpc_event next{.type = GRPC_QUEUE_TIMEOUT}; next.type != GRPC_QUEUE_SHUTDOWN;) {
    const auto until = has_work() ? gpr_inf_past : gpr_inf_future;
    next = grpc_completion_queue_next(queue_->cq(), until(GPR_CLOCK_MONOTONIC), nullptr);
    if (next.type == GRPC_OP_COMPLETE) {
      const Event event = *static_cast<Event*>(next.tag);
      event(next.success != 0);
    }
    if (has_work()) RunWhatIsDue(/*idle=*/next.type != GRPC_OP_COMPLETE);
  }
}

}  // namespace furrow
