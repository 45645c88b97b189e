#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "engine/data/remark.h"

namespace furrow {

// A warning, or the error that took the place of a row's result.
struct Problem {
  // Without its place, as in "depth_cm is 400; expected 1 to 100."
  std::string Sentence(UnitSystem units = UnitSystem::kMetric) const;

  // "rows[3].days[7].", or as much of that as is known.
  std::string Place() const;

  std::string Message() const { return Place() + Sentence(); }

  std::string code;
  std::string field;  // empty if the remark is a whole sentence
  Remark remark;      // what follows the field's name
  std::optional<size_t> row;
  std::optional<size_t> day;  // within the row
};

// Codes are part of the API (docs/reference/api.md): add to them, but never rename one.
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
inline constexpr std::string_view kUnusedColumn = "unused_column";
inline constexpr std::string_view kUnreadableCell = "unreadable_cell";
inline constexpr std::string_view kLosesToBaseline = "loses_to_baseline";
inline constexpr std::string_view kMissingInput = "missing_input";
inline constexpr std::string_view kResultOmitted = "result_omitted";
inline constexpr std::string_view kNearLimit = "near_limit";
inline constexpr std::string_view kOverLimit = "over_limit";
inline constexpr std::string_view kUnusualBallast = "unusual_ballast";
inline constexpr std::string_view kTireOverloaded = "tire_overloaded";
inline constexpr std::string_view kMud = "mud";
inline constexpr std::string_view kMixedInputs = "mixed_inputs";
inline constexpr std::string_view kBraking = "braking";
inline constexpr std::string_view kShortHistory = "short_history";
inline constexpr std::string_view kGapFilled = "gap_filled";
inline constexpr std::string_view kWarmUpRestarted = "warm_up_restarted";
inline constexpr std::string_view kUnusualReading = "unusual_reading";
inline constexpr std::string_view kReadingIgnored = "reading_ignored";

}  // namespace code

// INVALID_ARGUMENT that reads as the problem's message, and remembers its parts.
absl::Status ToStatus(const Problem& problem);

// The parts of a status made by ToStatus. Any other has no code, and its message as its remark.
Problem ToProblem(const absl::Status& status);

// Reads "FIELD COMPLAINT".
absl::Status BadField(std::string_view code, std::string_view field, Remark complaint);

// "FIELD is missing; REASON".
absl::Status MissingField(std::string_view field, const Remark& reason);

// The same error, about one day of its row.
absl::Status OnDay(size_t day, const absl::Status& error);

}  // namespace furrow
