#pragma once

#include <cmath>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace furrow {

// Marks a number that is not there. Zero is a real value.
inline constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();

// What an estimate's interval rests on.
enum class Basis {
  kMeasured,    // the caller's own value
  kCalibrated,  // held-out errors
  kNominal,     // a standard's spread, too few rows, or inputs outside the training range
};

constexpr std::string_view BasisName(Basis basis) {
  if (basis == Basis::kMeasured) return "measured";
  return basis == Basis::kCalibrated ? "calibrated" : "nominal";
}

// A value with its 90% interval.
struct Estimate {
  double value = kAbsent;
  double low = kAbsent;
  double high = kAbsent;
  Basis basis = Basis::kNominal;

  static Estimate Measured(double value) { return {value, value, value, Basis::kMeasured}; }

  // `factor` must not be negative.
  Estimate Times(double factor) const {
    return {value * factor, low * factor, high * factor, basis};
  }
};

// A condition that holds, such as "calcareous", and whether the values behind it were measured.
struct Flag {
  std::string name;
  bool measured = false;
};

using Flags = std::vector<Flag>;

}  // namespace furrow
