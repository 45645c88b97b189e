#include "server/access/expiry.h"

#include <charconv>

#include "absl/time/time.h"
#include "engine/data/date.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

std::optional<int64_t> ParseSpanSeconds(std::string_view text) {
  uint32_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error != std::errc()) return std::nullopt;
  const std::string_view unit(end, text.end());
  if (unit == "d") return count * int64_t{86400};
  if (unit == "h") return count * int64_t{3600};
  if (unit == "m") return count * int64_t{60};
  return std::nullopt;
}

}  // namespace

std::string FormatUtc(int64_t unix_s) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(unix_s), absl::UTCTimeZone());
}

std::optional<int64_t> ParseUtc(const std::string& text) {
  absl::Time time;
  if (!absl::ParseTime(absl::RFC3339_full, text, &time, nullptr)) return std::nullopt;
  const int64_t unix_s = absl::ToUnixSeconds(time);
  if (unix_s < 0 || unix_s > kLatestUnixSeconds) return std::nullopt;
  return unix_s;
}

absl::StatusOr<int64_t> ParseExpiry(const std::string& text, int64_t now_unix_s) {
  std::optional<int64_t> unix_s = ParseUtc(ParseDate(text) ? text + "T00:00:00Z" : text);
  if (const std::optional<int64_t> span_s = ParseSpanSeconds(text)) unix_s = now_unix_s + *span_s;
  if (!unix_s || *unix_s > kLatestUnixSeconds) {
    return absl::InvalidArgumentError(
        Format("--expires is %s; expected days, hours or minutes from now (90d, 12h, 30m), a date "
               "(2030-01-31) or a time with its zone (2030-01-31T12:00:00Z)",
               Quoted(text)));
  }
  if (*unix_s > now_unix_s) return *unix_s;
  return absl::InvalidArgumentError(
      Format("--expires is %s, which has passed", FormatUtc(*unix_s)));
}

absl::Status CheckNotExpired(const Grant& grant, int64_t now_unix_s) {
  if (!grant.expire_unix_s || now_unix_s < *grant.expire_unix_s) return absl::OkStatus();
  return absl::UnauthenticatedError("the token expired at " + FormatUtc(*grant.expire_unix_s));
}

}  // namespace furrow
