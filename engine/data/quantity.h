#pragma once

#include <array>
#include <span>
#include <string_view>

namespace furrow {

enum class Kind {
  kNumber,
  kCount,   // a whole number
  kText,    // kept exactly as given
  kChoice,  // a lower-case word
  kDate,
};

// How readings taken several times a day become the day's value.
enum class RollUp { kMean, kMin, kMax, kSum };

// The one declaration of a quantity. Its name is the request field, the file column and the
// training column; checks, unit conversion and model metadata all come from here.
struct Quantity {
  std::string_view name;
  Kind kind = Kind::kNumber;
  std::string_view unit;  // a name from units.h; empty if nothing converts to it
  double min = 0;         // the valid range, ends included
  double max = 0;
  std::array<std::string_view, 2> mistaken_units;  // tried, in order, to explain a bad value
  std::span<const std::string_view> choices;       // empty if the task or the model knows them
  RollUp roll_up = RollUp::kMean;

  constexpr bool numeric() const { return kind == Kind::kNumber || kind == Kind::kCount; }
};

using Quantities = std::span<const Quantity* const>;

constexpr const Quantity* FindQuantity(Quantities quantities, std::string_view name) {
  for (const Quantity* quantity : quantities) {
    if (quantity->name == name) return quantity;
  }
  return nullptr;
}

}  // namespace furrow
