#pragma once

#include <chrono>
#include <cstddef>

namespace furrow {

// What one call may hold; docs/reference/api.md and docs/reference/operations.md state the same.

inline constexpr size_t kMaxRequestBytes = size_t{8} << 20;
// What gRPC clients accept by default.
inline constexpr size_t kMaxReplyBytes = size_t{4} << 20;

inline constexpr size_t kMaxRows = 5000;
inline constexpr size_t kMaxTableRows = 40000;
inline constexpr size_t kMaxTableTexts = 400000;
// Columns of a table, or different keys of `extra`.
inline constexpr size_t kMaxColumns = 4096;
// Rows times the different keys of `extra`.
inline constexpr size_t kMaxExtraCells = 250000;

// Over all sites: a century of history, and fifty years of results, which just fit a reply.
inline constexpr size_t kMaxDays = 40000;
inline constexpr size_t kMaxResultDays = 18500;

// Each is at most about a second of work.
inline constexpr size_t kMaxPlanRows = 500;
inline constexpr size_t kMaxOutlookSites = 100;

// Of the files of one ConvertFiles: years of hourly readings.
inline constexpr size_t kMaxConvertedCells = 1500000;
inline constexpr size_t kMaxConvertedZipBytes = size_t{32} << 20;
inline constexpr size_t kMaxSettingBytes = 256;

// Everything that is counted takes two bytes or more, so a request this small cannot pass a limit.
inline constexpr size_t kSmallRequestBytes = 2 * kMaxColumns;

// A prediction this small costs about as much to answer as to refuse, or to hand to another thread.
inline constexpr size_t kQuickRequestBytes = 1024;

inline constexpr size_t kMaxCallsLoadingModels = 256;
// Of all the requests being served at once.
inline constexpr size_t kMaxBytesInFlight = size_t{64} << 20;
// Of all the replies that wait for their callers. Small ones, as those of writes are, always go.
inline constexpr size_t kMaxUnreadReplyBytes = size_t{128} << 20;
inline constexpr size_t kSmallReplyBytes = size_t{32} << 10;
// Of the requests and responses that all HTTP connections hold. Small ones do not count.
inline constexpr size_t kMaxHttpBodyBytes = size_t{1} << 30;
// A large request that would wait longer for a core is better served by another replica.
inline constexpr std::chrono::seconds kMaxWaitForCore(2);

// How long a stream's caller may leave it waiting.
inline constexpr std::chrono::seconds kStreamPatience(60);
inline constexpr size_t kMaxChunkSamples = 20000;
inline constexpr size_t kMaxMachinesInCall = 20000;
// Of all the chunks that are being served or wait for their turn.
inline constexpr size_t kMaxChunkBytesInFlight = size_t{128} << 20;

// Of the files that the service sends.
inline constexpr size_t kChunkBytes = size_t{1} << 20;

inline constexpr int kMaxUploadFiles = 4096;
inline constexpr size_t kMaxUploadBytes = size_t{512} << 20;
inline constexpr size_t kMaxUploadBytesInFlight = size_t{1} << 30;

inline constexpr size_t kMaxSpecBytes = size_t{256} << 10;

}  // namespace furrow
