#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "clients/cli/commands/commands.h"

namespace furrow {

// The token that a command's flags give. Signed tokens expire, so a file is read again for each
// call, and another program can keep it fresh. Thread-safe.
class TokenSource {
 public:
  static absl::StatusOr<std::unique_ptr<TokenSource>> Of(const ServiceFlags& flags);

  // Empty if there is none. A file that is being rewritten leaves the last good token in use.
  std::string Latest();

  // False for a variable or a pipe, which give one token for good.
  bool renewable() const { return !file_.empty(); }

 private:
  std::string file_;
  std::mutex mutex_;
  std::string token_;  // guarded by mutex_
};

}  // namespace furrow
