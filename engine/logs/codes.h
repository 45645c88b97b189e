#pragma once

#include "engine/data/problem.h"

namespace furrow::code {

// Warnings on a machine's log. They are part of the API (docs/reference/machine-logs.md).
inline constexpr std::string_view kWorkStateInferred = "work_state_inferred";
inline constexpr std::string_view kCoarseFixes = "coarse_fixes";
inline constexpr std::string_view kSignalMissing = "signal_missing";
inline constexpr std::string_view kLateSamples = "late_samples";
inline constexpr std::string_view kDamagedLog = "damaged_log";
inline constexpr std::string_view kLogGaps = "log_gaps";
inline constexpr std::string_view kFuelCorrected = "fuel_corrected";
inline constexpr std::string_view kModelChanged = "model_changed";
inline constexpr std::string_view kNotStored = "not_stored";
inline constexpr std::string_view kConflictingSamples = "conflicting_samples";

inline constexpr std::string_view kTotalsDiffer = "totals_differ";
inline constexpr std::string_view kFuelLost = "fuel_lost";  // also an alert

// Those of them that are sensor faults.
inline constexpr std::string_view kFuelSignalLost = "fuel_signal_lost";
inline constexpr std::string_view kFuelSignalStuck = "fuel_signal_stuck";
inline constexpr std::string_view kFuelSignalsDisagree = "fuel_signals_disagree";
inline constexpr std::string_view kFuelInGaps = "fuel_in_gaps";
inline constexpr std::string_view kFuelTooCoarse = "fuel_too_coarse";
inline constexpr std::string_view kWorkStateStuck = "work_state_stuck";
inline constexpr std::string_view kSamplesLost = "samples_lost";
inline constexpr std::string_view kLogUnusable = "log_unusable";

}  // namespace furrow::code
