#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "server/access/grant.h"

// When tokens expire. Times are seconds since 1970, UTC.

namespace furrow {

// The end of the year 9999, and so of RFC 3339 and of Protobuf's Timestamp.
inline constexpr int64_t kLatestUnixSeconds = 253'402'300'799;

// As 2030-01-31T12:00:00Z.
std::string FormatUtc(int64_t unix_s);

// Reads that form, or the same with an offset in place of the Z.
std::optional<int64_t> ParseUtc(const std::string& text);

// Reads --expires: such a time, a date for its start in UTC, or a span from now in days, hours or
// minutes, such as 90d. It must lie ahead.
absl::StatusOr<int64_t> ParseExpiry(const std::string& text, int64_t now_unix_s);

// UNAUTHENTICATED from the second of its expiry on.
absl::Status CheckNotExpired(const Grant& grant, int64_t now_unix_s);

}  // namespace furrow
