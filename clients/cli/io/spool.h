#pragma once

#include <cstdio>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace furrow {

// Holds a command's output until it is known to be whole, so that a failure prints no part of it.
// Beyond a few megabytes it goes into a temporary file that has no name.
class Spool {
 public:
  absl::Status Add(std::string_view text);
  absl::Status CopyTo(std::ostream& out);

 private:
  std::string held_;  // what comes before the file
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
};

}  // namespace furrow
