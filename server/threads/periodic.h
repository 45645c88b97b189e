#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace furrow {

// Sleeps, and returns false as soon as a stop is asked for.
bool Pause(const std::stop_token& stop, std::chrono::milliseconds time);

// A thread that runs `step` at once, and again after each `pause`, until it is destroyed.
[[nodiscard]] std::jthread Periodically(std::chrono::milliseconds pause,
                                        std::function<void()> step);

}  // namespace furrow
