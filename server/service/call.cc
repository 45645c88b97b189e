#include "server/service/call.h"

#include <algorithm>

#include "absl/strings/ascii.h"

namespace furrow {

std::string Call::Actor() const {
  constexpr size_t kMostNameBytes = 64;
  if (claimed_name.empty()) return caller;
  std::string name = claimed_name.substr(0, kMostNameBytes);
  std::ranges::replace_if(name, std::not_fn(absl::ascii_isgraph), '_');
  return name + " at " + caller;
}

}  // namespace furrow
