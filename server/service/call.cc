#include "server/service/call.h"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace furrow {

std::string Call::Actor() const {
  constexpr size_t kMostNameBytes = 64;
  if (!grant->name.empty()) return "token " + grant->name + " at " + caller;
  std::string name((certified_name.empty() ? claimed_name : std::string_view(certified_name))
                       .substr(0, kMostNameBytes));
  std::ranges::replace_if(name, std::not_fn(absl::ascii_isgraph), '_');
  return name.empty() ? caller : name + " at " + caller;
}

absl::Status Call::CheckWanted() const {
  if (std::chrono::system_clock::now() > deadline) return DeadlinePassed();
  return caller_has_gone() ? CallerHasGone() : absl::OkStatus();
}

absl::Status DeadlinePassed() {
  return absl::DeadlineExceededError("the deadline passed, so the work was stopped");
}

absl::Status CallerHasGone() { return absl::CancelledError("the caller has gone"); }

absl::Status ServiceIsStopping() {
  return absl::UnavailableError("the service is stopping; retry, or resume from the latest token");
}

}  // namespace furrow
