#include "engine/logs/files/fields.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "engine/data/vocabulary.h"

namespace furrow::logs {
namespace {

using quantity::kUnbounded;

// Ranges are the Summarizer's business. The lower end only tells that -999 means no value.
constexpr Quantity Reading(std::string_view name, std::string_view unit) {
  return quantity::Number(name, unit, 0, kUnbounded);
}

constexpr std::array<Quantity, kFieldCount> kQuantities = {
    quantity::kLatitude,
    quantity::kLongitude,
    Reading("fuel_counter_l", "L"),
    quantity::kSpeed,
    Reading("engine_speed_rpm", "rpm"),
    quantity::kEngineLoad,
    Reading("pto_power_kw", "kW"),
    quantity::kFuelPerHour,
    Reading("tank_level_l", "L"),
    quantity::kWidth,
    quantity::Choice("working"),
    quantity::Choice("autonomous"),
    Reading("tank_level_pct", "pct"),
    Reading("time", "s"),
    Quantity{"date", Kind::kDate},
    quantity::kMachineId,
    Quantity{"job_id", Kind::kText},
    quantity::kOperation,
    quantity::kRatedPower,
    Reading("rated_engine_speed_rpm", "rpm"),
    Quantity{"signal", Kind::kText},
    Quantity{"value", Kind::kText},
    Quantity{"unit", Kind::kText},
};

constexpr auto kVocabulary = [] {
  std::array<const Quantity*, kFieldCount> vocabulary{};
  for (size_t index = 0; index < kFieldCount; ++index) vocabulary[index] = &kQuantities[index];
  return vocabulary;
}();

// The signals' members, in the order of Field.
constexpr std::array kDoubles = {&Sample::latitude, &Sample::longitude, &Sample::fuel_counter_l};
constexpr std::array kFloats = {&Sample::speed_km_per_h,  &Sample::engine_speed_rpm,
                                &Sample::engine_load_pct, &Sample::pto_power_kw,
                                &Sample::fuel_l_per_h,    &Sample::tank_level_l,
                                &Sample::width_m};
constexpr std::array kStates = {&Sample::working, &Sample::autonomous};
static_assert(kDoubles.size() + kFloats.size() + kStates.size() == kSignalCount);

}  // namespace

Quantities LogVocabulary() { return kVocabulary; }

const Quantity& QuantityOf(Field field) { return kQuantities[IndexOf(field)]; }

std::optional<Field> FieldNamed(std::string_view name) {
  const auto* found = std::ranges::find(kQuantities, name, &Quantity::name);
  if (found == kQuantities.end()) return std::nullopt;
  return static_cast<Field>(found - kQuantities.begin());
}

const Unit* UnitOf(Field field) { return FindUnit(QuantityOf(field).unit); }

double ValueOf(const Sample& sample, Field signal) {
  const size_t index = IndexOf(signal);
  if (index < kDoubles.size()) return sample.*kDoubles[index];
  if (!IsState(signal)) return sample.*kFloats[index - kDoubles.size()];
  const std::optional<bool> state = sample.*kStates[index - IndexOf(Field::kWorking)];
  return state ? static_cast<double>(*state) : kAbsent;
}

void Put(double value, Field signal, Sample& sample) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  const size_t index = IndexOf(signal);
  if (signal == Field::kSpeed) value = std::abs(value);
  if (index < kDoubles.size()) {
    sample.*kDoubles[index] = value;
  } else if (!IsState(signal)) {
    sample.*kFloats[index - kDoubles.size()] = std::clamp(value, -kLargest, kLargest);
  } else {
    sample.*kStates[index - IndexOf(Field::kWorking)] =
        std::isnan(value) ? std::nullopt : std::optional(value != 0);
  }
}

Signals SignalsOf(std::span<const Sample> samples) {
  Signals signals;
  for (const Sample& sample : samples) {
    for (size_t index = 0; index < kSignalCount; ++index) {
      if (!signals[index]) signals[index] = !std::isnan(ValueOf(sample, static_cast<Field>(index)));
    }
  }
  return signals;
}

void Clear(Signals signals, Sample& sample) {
  for (size_t index = 0; index < kSignalCount; ++index) {
    if (signals[index]) Put(kAbsent, static_cast<Field>(index), sample);
  }
}

}  // namespace furrow::logs
