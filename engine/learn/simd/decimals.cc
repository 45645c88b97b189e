#include "engine/learn/simd/decimals.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/learn/simd/decimals.cc"
#include "hwy/foreach_target.h"
// After foreach_target.h.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace furrow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<double>;
using Vector = hn::Vec<Tag>;
constexpr size_t kLanes = hn::MaxLanes(Tag());

// From the first to the second, a float needs 0 to 12 decimal places, and its 24 bits times 5^12
// fit a double's 53. So every step below is exact, but for the one rounding of the division.
constexpr double kLeastExact = 0x1p-16;
constexpr double kBeyondExact = 0x1p24;

// As in Giulietti's Schubfach. Scaled by a power of ten until floats lie 1 to 10 apart, the numbers
// that round to x hold at least one integer and at most one multiple of ten, which is the shorter.
HWY_INLINE Vector ShortestDecimal(Tag d, Vector x) {
  const Vector ten = Set(d, 10);
  const Vector spacing = Mul(And(x, Set(d, HUGE_VAL)), Set(d, 0x1p-23));
  Vector scale = Set(d, 1);
#pragma GCC unroll 4
  for (const double step : {1e8, 1e4, 1e2, 1e1}) {
    const Vector larger = Mul(scale, Set(d, step));
    scale = IfThenElse(Lt(Mul(spacing, larger), ten), larger, scale);
  }
  const Vector scaled = Mul(x, scale);
  const Vector tens = Mul(Round(Mul(scaled, Set(d, 0.1))), ten);
  const auto rounds_to_x = Lt(Abs(Sub(tens, scaled)), Mul(Mul(spacing, Set(d, 0.5)), scale));
  return Div(IfThenElse(rounds_to_x, tens, Round(scaled)), scale);
}

double ThroughText(float value) {
  std::array<char, 32> digits{};
  double wide = value;
  std::from_chars(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr, wide);
  return wide;
}

HWY_INLINE void WidenVector(const float* floats, double* decimals) {
  const Tag d;
  const Vector x = PromoteTo(d, LoadU(hn::Rebind<float, Tag>(), floats));
  StoreU(ShortestDecimal(d, x), d, decimals);
  const Vector size = Abs(x);
  const auto tiny = And(Gt(size, Zero(d)), Lt(size, Set(d, kLeastExact)));
  if (HWY_LIKELY(AllFalse(d, Or(tiny, Ge(size, Set(d, kBeyondExact)))))) return;
  std::transform(floats, floats + kLanes, decimals, ThroughText);
}

void WidenAll(std::span<const float> floats, std::span<double> decimals) {
  size_t i = 0;
  for (; i + kLanes <= floats.size(); i += kLanes) WidenVector(&floats[i], &decimals[i]);
  if (i == floats.size()) return;
  std::array<float, kLanes> rest{};
  std::array<double, kLanes> wide{};
  std::ranges::copy(floats.subspan(i), rest.begin());
  WidenVector(rest.data(), wide.data());
  std::copy_n(wide.begin(), floats.size() - i, &decimals[i]);
}

}  // namespace
}  // namespace furrow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace furrow {

HWY_EXPORT(WidenAll);

void simd::WidenToDecimals(std::span<const float> floats, std::span<double> decimals) {
  HWY_DYNAMIC_DISPATCH(WidenAll)(floats, decimals);
}

}  // namespace furrow
#endif
