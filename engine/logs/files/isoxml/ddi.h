#pragma once

#include <cstdint>

#include "engine/logs/files/fields.h"

// The entries of the ISO 11783-11 data dictionary (DDIs) that a job's summary uses.
namespace furrow::logs {

inline constexpr int64_t kActualWidthDdi = 67;
inline constexpr int64_t kMaximumWidthDdi = 70;
inline constexpr int64_t kWorkStateDdi = 141;
// Each holds 16 sections' states, in two bits each.
inline constexpr int64_t kFirstSectionStatesDdi = 161;
inline constexpr int64_t kLastSectionStatesDdi = 176;
// Bits cut from a message on the bus.
inline constexpr int64_t kBusBitsDdi = 0xDFFE;

// Some bits of a J1939 or ISO 11783-7 message, counted from 0, both ends included.
struct BusBits {
  int64_t pgn = 0;
  int64_t first = 0;
  int64_t last = 0;

  bool operator==(const BusBits&) const = default;
};

struct StandardValue {
  int64_t ddi;
  Field signal;
  double scale;  // to the signal's unit
  BusBits bits;
};

// Best first for each signal.
inline constexpr StandardValue kStandardValues[] = {
    {kWorkStateDdi, Field::kWorking, 1},
    {kFirstSectionStatesDdi, Field::kWorking, 1},
    {kActualWidthDdi, Field::kWidth, 0.001},
    {kMaximumWidthDdi, Field::kWidth, 0.001},
    {148, Field::kFuelCounter, 0.001},
    {276, Field::kFuelCounter, 0.5},  // over the machine's life
    {kBusBitsDdi, Field::kFuelCounter, 0.5, {65257, 32, 63}},
    {149, Field::kFuelRate, 0.0036},  // mm³/s
    {kBusBitsDdi, Field::kFuelRate, 0.05, {65266, 0, 15}},
    {394, Field::kTankLevel, 0.001},
    // The dictionary's other speeds are setpoints and limits.
    {397, Field::kSpeed, 0.0036},                          // mm/s
    {kBusBitsDdi, Field::kSpeed, 0.0036, {65097, 0, 15}},  // over the ground
    {kBusBitsDdi, Field::kSpeed, 0.0036, {65096, 0, 15}},  // at the wheels
    {kBusBitsDdi, Field::kSpeed, 1.0 / 256, {65265, 8, 23}},
    {484, Field::kEngineSpeed, 0.0001},
    {kBusBitsDdi, Field::kEngineSpeed, 0.125, {61444, 24, 39}},
    {502, Field::kEngineLoad, 0.001},  // torque, as a share of the engine's
    {kBusBitsDdi, Field::kEngineLoad, 1, {61443, 16, 23}},
};

}  // namespace furrow::logs
