#include "server/access/watched_url.h"

#include <spdlog/spdlog.h>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

// How long a key that the provider has withdrawn may go on working.
constexpr std::chrono::minutes kLongestFetchPause(5);
// Anyone can ask for a fetch, with a made-up token, and must not flood the provider through us.
constexpr std::chrono::seconds kShortestFetchPause(10);

}  // namespace

absl::Status WatchedUrl::Refresh() {
  ASSIGN_OR_RETURN(std::string text, fetch_());
  if (text == taken_) return absl::OkStatus();
  RETURN_IF_ERROR(take_(text));
  if (taken_) spdlog::info("reloaded {}", name_);
  taken_ = std::move(text);
  return absl::OkStatus();
}

absl::Status WatchedUrl::Load(Time now) {
  earliest_ = now;
  latest_ = now + kLongestFetchPause;
  const absl::Status status = Refresh();
  return {status.code(), Format("%s: %s", name_, status.message())};
}

void WatchedUrl::Look(Time now) {
  const bool wanted = asked_ || !current_;
  if (now < (wanted ? earliest_ : latest_)) return;
  asked_ = false;
  earliest_ = now + kShortestFetchPause;
  latest_ = now + kLongestFetchPause;
  const absl::Status status = Refresh();
  if (current_ && !status.ok()) {
    spdlog::error("{}: {}; the last good ones stay in use", name_, std::string(status.message()));
  }
  if (!current_ && status.ok()) spdlog::info("{} is good again", name_);
  current_ = status.ok();
}

}  // namespace furrow
