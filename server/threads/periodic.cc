#include "server/threads/periodic.h"

#include <condition_variable>
#include <mutex>

namespace furrow {

bool Pause(const std::stop_token& stop, std::chrono::milliseconds time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

std::jthread Periodically(std::chrono::milliseconds pause, std::function<void()> step) {
  return std::jthread([pause, step = std::move(step)](const std::stop_token& stop) {
    do {
      step();
    } while (Pause(stop, pause));
  });
}

}  // namespace furrow
