#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace furrow {

// Files that belong together, and that may be replaced or rewritten while the service runs. They
// are told apart by content, which works through any swap of links. For one thread.
class WatchedFiles {
 public:
  using Texts = std::vector<std::string>;

  // `take` puts the files' texts into use, or says why not and changes nothing.
  WatchedFiles(std::vector<std::string> paths, std::function<absl::Status(const Texts&)> take)
      : paths_(std::move(paths)), take_(std::move(take)) {}

  absl::Status Load();

  // Takes a change once two looks in a row have seen the same, so not in the middle of a write.
  void Look();

  // False while the last good files stand in for bad ones.
  bool current() const { return current_; }

 private:
  absl::StatusOr<Texts> Read() const;
  absl::Status Take();

  std::vector<std::string> paths_;
  std::function<absl::Status(const Texts&)> take_;
  absl::StatusOr<Texts> seen_;
  absl::StatusOr<Texts> tried_;
  bool current_ = true;
};

}  // namespace furrow
