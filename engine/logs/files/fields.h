#pragma once

#include <algorithm>
#include <bitset>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "engine/data/quantity.h"
#include "engine/data/units.h"
#include "engine/logs/sample.h"
#include "engine/logs/signal_table.h"

namespace furrow::logs {

inline constexpr size_t kFieldCount = static_cast<size_t>(Field::kSignalUnit) + 1;

constexpr bool IsSignal(Field field) { return IndexOf(field) < kSignalCount; }
constexpr bool IsState(Field field) {
  return field == Field::kWorking || field == Field::kAutonomous;
}

// In the order of Field.
Quantities LogVocabulary();
const Quantity& QuantityOf(Field field);
std::optional<Field> FieldNamed(std::string_view name);

// Null if nothing converts to the field.
const Unit* UnitOf(Field field);

// A signal as a number: a state is 0 or 1, and what is not reported is absent.
double ValueOf(const Sample& sample, Field signal);

// A speed in reverse is put as a positive one.
void Put(double value, Field signal, Sample& sample);

inline void StoreSignal(double value, double& member) { member = value; }
inline void StoreSignal(double value, float& member) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  member = static_cast<float>(std::clamp(value, -kLargest, kLargest));
}
inline void StoreSignal(double value, std::optional<bool>& member) {
  member = std::isnan(value) ? std::nullopt : std::optional(value != 0);
}

// For many values of one signal: gives `use` a function of a value and a sample that does as Put.
void WithPutter(Field signal, const auto& use) {
  const bool is_speed = signal == Field::kSpeed || signal == Field::kWheelSpeed;
  std::visit(
      [&](auto member) {
        use([=](double value, Sample& sample) {
          StoreSignal(is_speed ? std::abs(value) : value, sample.*member);
        });
      },
      kSignals[IndexOf(signal)].member);
}

using Signals = std::bitset<kSignalCount>;

// Those that any of the samples reports.
Signals SignalsOf(std::span<const Sample> samples);
void Clear(Signals signals, Sample& sample);

}  // namespace furrow::logs
