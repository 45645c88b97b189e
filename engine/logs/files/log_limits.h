#pragma once

#include <cstddef>

#include "engine/data/files/size_limits.h"

// What the log readers refuse, so that no file can exhaust memory. docs/reference/log-files.md and
// docs/reference/bus-and-robot-logs.md list the same.
namespace furrow::logs {

inline constexpr size_t kMaxSamples = 4'000'000;  // in all; 112 bytes each
inline constexpr size_t kMaxJobs = 10'000;
inline constexpr size_t kMaxMachines = 200'000;  // for a fleet, in place of the jobs
inline constexpr size_t kMaxLogFiles = 50'000;   // those in zips included
inline constexpr size_t kMaxRunsInJob = 2'000;   // time logs or files
inline constexpr size_t kMaxIdBytes = 128;

// A table, JSON or any other text, which is never held whole.
inline constexpr size_t kMaxStreamedBytes = 2048 * files::kMebibyte;
inline constexpr size_t kMaxSignalNames = 10'000;
inline constexpr size_t kMaxJsonNames = 1'000;

inline constexpr size_t kMaxUnpackedBytes = 512 * files::kMebibyte;  // of all zips together
inline constexpr int kMaxZipDepth = 2;

// A CAN log, a bag or a track: the values of all its sources, at ten a second and 16 bytes each.
inline constexpr size_t kMaxReadings = 16'000'000;
inline constexpr size_t kMaxLineBytes = 16'384;
inline constexpr size_t kMaxBuses = 64;
inline constexpr size_t kMaxOpenTransfers = 4'096;  // messages that span frames

// MCAP. What a chunk unpacks to beyond this many times its size counts toward kMaxUnpackedBytes.
inline constexpr size_t kFreeUnpackRatio = 100;
inline constexpr size_t kMaxChunkBytes = 128 * files::kMebibyte;  // also of a message outside one
inline constexpr size_t kMaxTopics = 10'000;                      // and schemas
inline constexpr size_t kMaxMembers = 1'000;                      // of one message type
inline constexpr size_t kMaxSchemaBytes = 4 * files::kMebibyte;   // in one bag

inline constexpr size_t kMaxXmlBytes = 32 * files::kMebibyte;
inline constexpr size_t kMaxXmlItems = 2'000'000;    // elements and attributes, up to 64 bytes each
inline constexpr size_t kMaxKeptElements = 500'000;  // in one export's devices and tasks
inline constexpr size_t kMaxNesting = 64;            // in XML and in JSON

}  // namespace furrow::logs
