#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace furrow::logs {

// What cleaning can do to a log. Tokens hold the counts in this order: add only at the end.
enum class Correction : uint8_t {
  kRepeatedSample,
  kReorderedSample,
  kLateSample,
  kStrayTime,
  kClockChange,
  kOverlappingCopy,
  kDamagedRecord,
  kGap,
  kNoFix,
  kPositionJump,
  kParkedDrift,
  kInvalidValue,
  kImpossibleFuelRate,
  kCounterJump,
  kCounterReset,
  kRefueling,
  kCounterStall,
  kConflictingSample,
};

// The names are part of the API (docs/methods/machine-logs.md).
inline constexpr std::array<std::string_view, 18> kCorrectionNames = {"repeated_sample",
                                                                      "reordered_sample",
                                                                      "late_sample",
                                                                      "stray_time",
                                                                      "clock_change",
                                                                      "overlapping_copy",
                                                                      "damaged_record",
                                                                      "gap",
                                                                      "no_fix",
                                                                      "position_jump",
                                                                      "parked_drift",
                                                                      "invalid_value",
                                                                      "impossible_fuel_rate",
                                                                      "counter_jump",
                                                                      "counter_reset",
                                                                      "refueling",
                                                                      "counter_stall",
                                                                      "conflicting_sample"};

// How often each was made.
struct Corrections {
  std::array<int64_t, kCorrectionNames.size()> counts{};
  // Takes values and fixes at their word, to show what a machine logged. Time is still put in
  // order.
  bool as_logged = false;

  int64_t& operator[](Correction kind) { return counts[static_cast<size_t>(kind)]; }
  int64_t operator[](Correction kind) const { return counts[static_cast<size_t>(kind)]; }
};

}  // namespace furrow::logs
