// Functions of each lane of a vector, for the sources in this folder. A lane's result depends on
// no other lane. Include it after hwy/foreach_target.h, which reads it once for each target.

#if defined(FURROW_SIMD_MATH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FURROW_SIMD_MATH_INL_H_
#undef FURROW_SIMD_MATH_INL_H_
#else
#define FURROW_SIMD_MATH_INL_H_
#endif

#include <iterator>
#include <limits>
#include <numbers>

#include "engine/learn/simd/tanh_fit.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace furrow::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The terms of the series of exp(r) from r^kTerm / kTerm! on, divided by r^kTerm.
template <int kTerm, int kLast, class D>
HWY_INLINE hn::Vec<D> ExpSeries(D d, hn::Vec<D> r, double coefficient = 1) {
  const auto first = hn::Set(d, static_cast<hn::TFromD<D>>(coefficient));
  if constexpr (kTerm == kLast) {
    return first;
  } else {
    return hn::MulAdd(ExpSeries<kTerm + 1, kLast>(d, r, coefficient / (kTerm + 1)), r, first);
  }
}

// For float or double, to a few units in the last place. The argument is first held within ±80 or
// ±700, so that the result is a normal number. What NaN gives depends on the target.
template <class D>
HWY_INLINE hn::Vec<D> Exp(D d, hn::Vec<D> x) {
  using T = hn::TFromD<D>;
  constexpr bool kFloat = sizeof(T) == 4;
  constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
  constexpr T kLimit = kFloat ? 80 : 700;
  // ln 2 in two parts, of which the first is short enough for its multiples to be exact.
  constexpr T kLn2High = 2839.0 / 4096;
  constexpr auto kLn2Low = static_cast<T>(3.1946184945309417232e-5);
  // Adding this rounds to a whole number n, and leaves the exponent of 2^n in the lowest bits.
  constexpr T kRounder = T{3} * (1LL << (kFractionBits - 1)) + (kFloat ? 127 : 1023);

  x = hn::Min(hn::Max(x, hn::Set(d, -kLimit)), hn::Set(d, kLimit));
  const auto rounded = hn::MulAdd(x, hn::Set(d, std::numbers::log2e_v<T>), hn::Set(d, kRounder));
  const auto n = hn::Sub(rounded, hn::Set(d, kRounder));
  const auto r = hn::NegMulAdd(n, hn::Set(d, kLn2Low), hn::NegMulAdd(n, hn::Set(d, kLn2High), x));
  const auto power = hn::ShiftLeft<kFractionBits>(hn::BitCast(hn::RebindToUnsigned<D>(), rounded));
  return hn::Mul(ExpSeries<0, (kFloat ? 6 : 12)>(d, r), hn::BitCast(d, power));
}

// Zero for x below -40 in float or -300 in double, which keeps later products clear of slow
// subnormal numbers.
template <class D>
HWY_INLINE hn::Vec<D> FlushedExp(D d, hn::Vec<D> x) {
  constexpr hn::TFromD<D> kLeast = sizeof(hn::TFromD<D>) == 4 ? -40 : -300;
  return hn::IfThenZeroElse(hn::Lt(x, hn::Set(d, kLeast)), Exp(d, x));
}

template <class D>
HWY_INLINE hn::Vec<D> Logistic(D d, hn::Vec<D> x) {
  const auto one = hn::Set(d, 1);
  return hn::Div(one, hn::Add(one, Exp(d, hn::Neg(x))));
}

// Holds floats within ±limit. Compared as integers, which leaves the multipliers free: as signed
// ones only positive floats can exceed +limit, and as unsigned ones only negative floats -limit.
template <class D>
HWY_INLINE hn::Vec<D> WithinMagnitude(D d, hn::Vec<D> x, float limit) {
  const hn::RebindToSigned<D> di;
  const hn::RebindToUnsigned<D> du;
  const auto below = hn::Min(hn::BitCast(di, x), hn::BitCast(di, hn::Set(d, limit)));
  return hn::BitCast(d, hn::Min(hn::BitCast(du, below), hn::BitCast(du, hn::Set(d, -limit))));
}

// For floats within Fit::kReach: tanh(x) / (Fit::kFactor x), for a caller whose weights can take
// the factor. Several vectors go in step, since the steps of one must wait for each other.
template <class Fit, class D, size_t kCount>
HWY_INLINE void TanhOverX(D d, const hn::Vec<D> (&x)[kCount], hn::Vec<D> (&ratios)[kCount]) {
  const auto set = [d](double value) HWY_ATTR { return hn::Set(d, static_cast<float>(value)); };
  constexpr size_t kDegree = std::size(Fit::kDenominator);
  hn::Vec<D> u[kCount];
  hn::Vec<D> p[kCount];
  hn::Vec<D> q[kCount];
#pragma GCC unroll 4
  for (size_t k = 0; k < kCount; ++k) {
    u[k] = hn::Mul(x[k], x[k]);
    p[k] = hn::Add(u[k], set(Fit::kNumerator[0]));
    q[k] = hn::Add(u[k], set(Fit::kDenominator[0]));
  }
#pragma GCC unroll 4
  for (size_t term = 1; term < kDegree; ++term) {
#pragma GCC unroll 4
    for (size_t k = 0; k < kCount; ++k) {
      q[k] = hn::MulAdd(q[k], u[k], set(Fit::kDenominator[term]));
      if (term + 1 < kDegree) p[k] = hn::MulAdd(p[k], u[k], set(Fit::kNumerator[term]));
    }
  }
#pragma GCC unroll 4
  for (size_t k = 0; k < kCount; ++k) ratios[k] = hn::Add(hn::Div(p[k], q[k]), set(Fit::kSlope));
}

// For float or double, to a few units in the last place of 1.
template <class D>
HWY_INLINE hn::Vec<D> Tanh(D d, hn::Vec<D> x) {
  if constexpr (sizeof(hn::TFromD<D>) == 4) {
    const hn::Vec<D> held[] = {WithinMagnitude(d, x, FineTanh::kReach)};
    hn::Vec<D> ratio[1];
    TanhOverX<FineTanh>(d, held, ratio);
    return hn::Mul(hn::Mul(held[0], ratio[0]), hn::Set(d, static_cast<float>(FineTanh::kFactor)));
  } else {
    const auto one = hn::Set(d, 1);
    const auto e = Exp(d, hn::Add(x, x));
    return hn::Div(hn::Sub(e, one), hn::Add(e, one));
  }
}

}  // namespace furrow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
