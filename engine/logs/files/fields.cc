#include "engine/logs/files/fields.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/data/vocabulary.h"

namespace furrow::logs {
namespace {

namespace q = quantity;

constexpr std::array<const Quantity*, kFieldCount> kVocabulary = [] {
  constexpr std::array kOthers = {&q::kTankPercent, &q::kTime,           &q::kDate,
                                  &q::kMachineId,   &q::kJobId,          &q::kOperation,
                                  &q::kRatedPower,  &q::kRatedEngineRpm, &q::kSignalName,
                                  &q::kSignalValue, &q::kSignalUnit};
  static_assert(kSignalCount + kOthers.size() == kFieldCount);
  std::array<const Quantity*, kFieldCount> all{};
  std::ranges::copy(kOthers, std::ranges::transform(kSignals, all.begin(), &Signal::quantity).out);
  return all;
}();

double AsNumber(double value) { return value; }
double AsNumber(std::optional<bool> state) { return state ? static_cast<double>(*state) : kAbsent; }

}  // namespace

Quantities LogVocabulary() { return kVocabulary; }

const Quantity& QuantityOf(Field field) { return *kVocabulary[IndexOf(field)]; }

std::optional<Field> FieldNamed(std::string_view name) {
  const auto* found = std::ranges::find(kVocabulary, name, &Quantity::name);
  if (found == kVocabulary.end()) return std::nullopt;
  return static_cast<Field>(found - kVocabulary.begin());
}

const Unit* UnitOf(Field field) { return FindUnit(QuantityOf(field).unit); }

double ValueOf(const Sample& sample, Field signal) {
  return std::visit([&](auto member) { return AsNumber(sample.*member); },
                    kSignals[IndexOf(signal)].member);
}

void Put(double value, Field signal, Sample& sample) {
  WithPutter(signal, [&](const auto& put) { put(value, sample); });
}

Signals SignalsOf(std::span<const Sample> samples) {
  uint32_t signals = 0;
  for (const Sample& sample : samples) signals |= ReportedIn(sample);
  return signals;
}

void Clear(Signals signals, Sample& sample) {
  for (size_t index = 0; index < kSignalCount; ++index) {
    if (signals[index]) Put(kAbsent, static_cast<Field>(index), sample);
  }
}

}  // namespace furrow::logs
