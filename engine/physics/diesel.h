#pragma once

namespace furrow {

// Typical drivetrain losses and fuel use, from ASABE D497.
inline constexpr double kPtoShareOfEnginePower = 0.83;
inline constexpr double kAxleShareOfPtoPower = 0.96;
inline constexpr double kCo2KgPerLiter = 2.68;

// Q = (0.22 X + 0.096) P × PTM liters per hour, with P the rated PTO power in kW and X the
// fraction of it in use. The part-throttle multiplier is PTM = 1 - (N - 1)(0.45 X - 0.877), with N
// the engine speed as a fraction of full throttle. On modern engines it reads 14-21% high.
constexpr double DieselLitersPerHour(double rated_pto_kw, double load, double throttle = 1) {
  const double part_throttle = 1 - (throttle - 1) * (0.45 * load - 0.877);
  return (0.22 * load + 0.096) * rated_pto_kw * part_throttle;
}

}  // namespace furrow
