#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <thread>

namespace furrow {

// Returns once `done` holds. Its limit is no measure of speed; it only turns a hang into a failure.
template <typename Condition>
void Await(const std::string& what, const Condition& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(3);
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline)
      throw std::runtime_error("waited in vain for " + what);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace furrow
