#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/logs/clean/corrections.h"
#include "engine/logs/job_facts.h"
#include "engine/logs/sample.h"
#include "furrow/v1/telemetry_service.pb.h"

namespace furrow {

// Between a log's messages and the engine's types. In a sample, NaN is a value not reported.

// A time that is out of range is read as the nearest end of the range.
inline constexpr int64_t kNoTime = -1;
logs::Sample ReadSample(const v1::Sample& message);

// For a fleet's sample, unless it has its level in liters.
void AddTankPercent(double level_pct, logs::Sample& sample);

absl::StatusOr<std::vector<logs::Sample>> ReadSamples(const v1::StreamLogRequest& chunk);
void WriteSample(const logs::Sample& sample, v1::Sample* message);

// Adds them to the bytes of a StreamLogRequest, without making a message of each.
void AppendSamples(std::span<const logs::Sample> samples, std::string& request);

logs::JobFacts ReadFacts(const v1::LogOpening& opening);
absl::StatusOr<logs::Corrections> ReadCorrections(const v1::LogOpening& opening);

// The opening for a job of a file, with what its reader left out and corrected.
v1::LogOpening OpeningOf(const logs::JobFacts& facts, int64_t records_left_out,
                         const logs::Corrections& corrections);

}  // namespace furrow
