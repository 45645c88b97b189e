#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace furrow {

// A warning, or the error that took the place of a row's result.
struct Problem {
  std::string code;
  std::string field;
  std::string message;
};

// Codes are part of the API (docs/api.md): add to them, but never rename one.
namespace code {

// Errors.
inline constexpr std::string_view kMissingField = "missing_field";
inline constexpr std::string_view kNotFinite = "not_finite";
inline constexpr std::string_view kOutOfRange = "out_of_range";
inline constexpr std::string_view kUnknownChoice = "unknown_choice";
inline constexpr std::string_view kMalformed = "malformed";
inline constexpr std::string_view kInconsistent = "inconsistent";
inline constexpr std::string_view kDateOrder = "date_order";

// Warnings.
inline constexpr std::string_view kOutsideTraining = "outside_training_range";
inline constexpr std::string_view kUnusedInput = "unused_input";
inline constexpr std::string_view kMissingInput = "missing_input";
inline constexpr std::string_view kResultOmitted = "result_omitted";
inline constexpr std::string_view kNearLimit = "near_limit";
inline constexpr std::string_view kBraking = "braking";
inline constexpr std::string_view kShortHistory = "short_history";
inline constexpr std::string_view kGapFilled = "gap_filled";
inline constexpr std::string_view kWarmUpRestarted = "warm_up_restarted";
inline constexpr std::string_view kUnusualReading = "unusual_reading";
inline constexpr std::string_view kReadingIgnored = "reading_ignored";

}  // namespace code

// INVALID_ARGUMENT that reads "FIELD COMPLAINT" and remembers its code and field.
absl::Status BadField(std::string_view code, std::string_view field, std::string_view complaint);

// "FIELD is missing; REASON".
absl::Status MissingField(std::string_view field, std::string_view reason);

// The parts of a status made by BadField, with `place` (such as "rows[3].") before the message.
Problem ToProblem(const absl::Status& status, std::string_view place = "");

}  // namespace furrow
