#include "engine/data/check.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/data/date.h"
#include "engine/data/problem.h"
#include "engine/data/text.h"
#include "engine/data/units.h"

namespace furrow {
namespace {

bool InRange(const Quantity& quantity, double value) {
  return value >= quantity.min && value <= quantity.max;
}

// Asks about the first commonly mistaken unit in which the value would be valid.
std::string LikelySlip(const Quantity& quantity, double value) {
  if (value == -9999 || value == -999) return " If it marks a missing value, leave the field out.";
  for (const std::string_view name : quantity.mistaken_units) {
    const Unit* unit = FindUnit(name);
    if (unit == nullptr || !InRange(quantity, Convert(value, *unit, *FindUnit(quantity.unit)))) {
      continue;
    }
    return unit->phrase.empty() ? Format(" Is it in %s?", name)
                                : Format(" Is it %s?", unit->phrase);
  }
  return "";
}

Remark ExpectedRange(const Quantity& quantity) {
  const char* whole = quantity.kind == Kind::kCount ? "a whole number from " : "";
  if (quantity.max == std::numeric_limits<double>::max())
    return Compose("expected %s%s or more.", {whole, AmountOf(quantity, quantity.min)});
  return Compose("expected %s%s to %s.",
                 {whole, AmountOf(quantity, quantity.min), AmountOf(quantity, quantity.max)});
}

absl::Status CheckNumber(const Quantity& quantity, double value) {
  const bool whole = quantity.kind != Kind::kCount || value == std::trunc(value);
  if (InRange(quantity, value) && whole) return absl::OkStatus();
  const Remark expected = ExpectedRange(quantity);
  if (std::isinf(value)) {
    return BadField(code::kNotFinite, quantity.name, Compose("is NaN or infinite; %s", {expected}));
  }
  return BadField(
      code::kOutOfRange, quantity.name,
      Compose("is %s; %s%s", {AmountOf(quantity, value), expected, LikelySlip(quantity, value)}));
}

absl::Status CheckText(const Quantity& quantity, std::string_view text) {
  if (text.size() > kMaxTextBytes) {
    return BadField(code::kOutOfRange, quantity.name,
                    Format("has %d bytes; expected at most %d.", text.size(), kMaxTextBytes));
  }
  if (quantity.kind == Kind::kDate && !ParseDate(text)) {
    return BadField(code::kMalformed, quantity.name,
                    Format("is %s; expected a date as YYYY-MM-DD.", Quoted(text)));
  }
  if (!quantity.choices.empty() &&
      std::ranges::find(quantity.choices, text) == quantity.choices.end()) {
    return UnknownChoice(quantity.name, text, quantity.choices);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckCell(const Quantity& quantity, const Column& column, size_t row) {
  if (!column.Has(row)) return absl::OkStatus();
  const auto* numbers = std::get_if<std::vector<double>>(&column.cells);
  const auto* texts = std::get_if<std::vector<std::string>>(&column.cells);
  if (quantity.numeric() && numbers != nullptr) return CheckNumber(quantity, (*numbers)[row]);
  if (!quantity.numeric() && texts != nullptr) return CheckText(quantity, (*texts)[row]);
  return BadField(code::kMalformed, quantity.name,
                  Format("is %s; expected %s.", Quoted(column.TextAt(row)),
                         quantity.numeric() ? "a number" : "text"));
}

absl::Status UnknownChoice(std::string_view field, std::string_view word,
                           std::span<const std::string_view> choices) {
  constexpr size_t kMostListed = 24;
  const std::string_view nearest = Nearest(word, choices);
  std::string complaint = Format("is %s, which is unknown.", Quoted(word));
  if (!nearest.empty()) complaint += Format(" Did you mean %s?", nearest);
  if (choices.size() <= kMostListed) complaint += Format(" Expected one of %s.", Listed(choices));
  return BadField(code::kUnknownChoice, field, complaint);
}

}  // namespace furrow
