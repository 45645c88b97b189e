#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace furrow {

// A document that is fetched again every five minutes, and sooner after a failure or on request.
// Load and Look wait for the network and are for one thread; the rest is for any.
class WatchedUrl {
 public:
  using Time = std::chrono::steady_clock::time_point;
  using Fetch = std::function<absl::StatusOr<std::string>()>;
  // Puts the text into use, or says why not and changes nothing.
  using Take = std::function<absl::Status(const std::string&)>;

  // `name` is for messages.
  WatchedUrl(std::string name, Fetch fetch, Take take)
      : name_(std::move(name)), fetch_(std::move(fetch)), take_(std::move(take)) {}

  absl::Status Load(Time now);

  // Fetches it, if that is due. However often they are asked for, these fetches are 10 s apart.
  void Look(Time now);

  void AskForFetch() { asked_ = true; }

  // False while the last good text stands in.
  bool current() const { return current_; }

 private:
  absl::Status Refresh();

  const std::string name_;
  const Fetch fetch_;
  const Take take_;
  std::optional<std::string> taken_;
  Time earliest_;  // of the next fetch
  Time latest_;
  std::atomic<bool> asked_ = false;
  std::atomic<bool> current_ = true;
};

}  // namespace furrow
