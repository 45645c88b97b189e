#include "engine/learn/simd/kernel_sum.h"

#include <algorithm>
#include <array>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/learn/simd/kernel_sum.cc"
#include "hwy/foreach_target.h"
// These must follow it.
#include "engine/learn/simd/math-inl.h"
#include "hwy/contrib/math/math-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace furrow::HWY_NAMESPACE {
namespace {

using Doubles = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Doubles>;
constexpr size_t kLanes = hn::MaxLanes(Doubles());
constexpr size_t kGroup = KernelSum::kGroup;

// exp(-rate × x) for x ≥ 0, to 3e-13 of itself, in two thirds of the steps of Exp.
HWY_INLINE Vector Decay(Vector x, double rate) {
  const Doubles d;
  // Adding this rounds to a whole number n, and leaves the exponent of 2^n in the lowest bits.
  const Vector rounder = hn::Set(d, 3.0 * (1LL << 51) + 1023);
  const Vector twos =
      hn::Max(hn::Mul(x, hn::Set(d, -rate * std::numbers::log2e)), hn::Set(d, -1000));
  const Vector rounded = hn::Add(twos, rounder);
  const Vector rest = hn::Sub(twos, hn::Sub(rounded, rounder));
  // The series of 2^rest.
  constexpr auto kTerms = [] {
    std::array<double, 11> terms{1};
    for (size_t i = 1; i < terms.size(); ++i) terms[i] = terms[i - 1] * std::numbers::ln2 / i;
    return terms;
  }();
  // Its even and odd terms apart, which halves the wait for each step.
  const Vector square = hn::Mul(rest, rest);
  Vector even = hn::Set(d, kTerms[10]);
  Vector odd = hn::Set(d, kTerms[9]);
#pragma GCC unroll 5
  for (int i = 8; i >= 0; i -= 2) {
    even = hn::MulAdd(even, square, hn::Set(d, kTerms[i]));
    if (i > 0) odd = hn::MulAdd(odd, square, hn::Set(d, kTerms[i - 1]));
  }
  const auto power = hn::ShiftLeft<52>(hn::BitCast(hn::RebindToUnsigned<Doubles>(), rounded));
  return hn::Mul(hn::MulAdd(odd, rest, even), hn::BitCast(d, power));
}

// The squared distance, or the product, of `z` with each point of a group.
template <bool kProduct>
HWY_INLINE void Measure(const double* coordinates, size_t width, const double* z,
                        double* measures) {
  constexpr size_t kVectors = std::min<size_t>(8, kGroup / kLanes);
  const Doubles d;
  for (size_t first = 0; first < kGroup; first += kVectors * kLanes) {
    Vector sums[kVectors];
#pragma GCC unroll 8
    for (Vector& sum : sums) sum = hn::Zero(d);
    for (size_t k = 0; k < width; ++k) {
      const Vector own = hn::Set(d, z[k]);
#pragma GCC unroll 8
      for (size_t v = 0; v < kVectors; ++v) {
        const Vector theirs = hn::Load(d, coordinates + k * kGroup + first + v * kLanes);
        const Vector step = hn::Sub(own, theirs);
        sums[v] = kProduct ? hn::MulAdd(own, theirs, sums[v]) : hn::MulAdd(step, step, sums[v]);
      }
    }
#pragma GCC unroll 8
    for (size_t v = 0; v < kVectors; ++v) hn::Store(sums[v], d, measures + first + v * kLanes);
  }
}

template <bool kProduct, typename Function>
HWY_INLINE void SumOver(const KernelSum& sum, const double* z, std::span<double> sums,
                        Function function) {
  const Doubles d;
  HWY_ALIGN double measures[KernelSum::kMostRows][kGroup];
  Vector totals[KernelSum::kMostRows];
  for (size_t row = 0; row < sums.size(); ++row) totals[row] = hn::Zero(d);
  const double* weights = sum.values.get();
  for (size_t group = 0; group < sum.groups; ++group, weights += (1 + sum.width) * kGroup) {
    for (size_t row = 0; row < sums.size(); ++row) {
      Measure<kProduct>(weights + kGroup, sum.width, z + row * sum.width, measures[row]);
    }
    for (size_t row = 0; row < sums.size(); ++row) {
      Vector total = totals[row];
#pragma GCC unroll 4
      for (size_t i = 0; i < kGroup; i += kLanes) {
        total =
            hn::MulAdd(function(hn::Load(d, measures[row] + i)), hn::Load(d, weights + i), total);
      }
      totals[row] = total;
    }
  }
  for (size_t row = 0; row < sums.size(); ++row) {
    sums[row] += hn::GetLane(hn::SumOfLanes(d, totals[row]));
  }
}

// (1 + linear s + quadratic s²) exp(-s), where s² = factor r²: the exponential and Matérn kernels.
void MaternSum(const KernelSum& sum, const double* z, std::span<double> sums, double factor,
               double linear, double quadratic) {
  constexpr double kFarthest = 700;  // beyond where Decay stops falling
  const Doubles d;
  SumOver<false>(sum, z, sums, [=](Vector square) HWY_ATTR {
    const Vector s = hn::Min(hn::Sqrt(hn::Mul(square, hn::Set(d, factor))), hn::Set(d, kFarthest));
    const Vector slope = hn::MulAdd(s, hn::Set(d, quadratic), hn::Set(d, linear));
    return hn::Mul(hn::MulAdd(slope, s, hn::Set(d, 1)), Decay(s, 1));
  });
}

// The formulas are those of KernelAt.
void KernelSumAt(const KernelSum& sum, const double* z, std::span<double> sums) {
  const Doubles d;
  const double shape = sum.shape;
  if (!sum.kernel) {
    return SumOver<true>(sum, z, sums, [=](Vector product) HWY_ATTR {
      const Vector base = hn::Add(product, hn::Set(d, 1));
      Vector power = base;
      for (int degree = 1; degree < shape; ++degree) power = hn::Mul(power, base);
      return power;
    });
  }
  if (sum.kernel == Kernel::kExponential) return MaternSum(sum, z, sums, 1, 0, 0);
  if (sum.kernel == Kernel::kMatern32) return MaternSum(sum, z, sums, 3, 1, 0);
  if (sum.kernel == Kernel::kMatern52) return MaternSum(sum, z, sums, 5, 1, 1.0 / 3);
  if (sum.kernel == Kernel::kRationalQuadratic) {
    return SumOver<false>(sum, z, sums, [=](Vector square) HWY_ATTR {
      const Vector base = hn::MulAdd(square, hn::Set(d, 0.5 / shape), hn::Set(d, 1));
      const Vector value = HWY_NAMESPACE::Exp(d, hn::Mul(hn::Log(d, base), hn::Set(d, -shape)));
      return hn::IfThenElse(hn::IsFinite(base), value, base);
    });
  }
  SumOver<false>(sum, z, sums, [=](Vector square) HWY_ATTR { return Decay(square, 0.5); });
}

}  // namespace
}  // namespace furrow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace furrow {

HWY_EXPORT(KernelSumAt);

KernelSum::KernelSum(std::optional<Kernel> kernel, double shape, const Points& points,
                     std::span<const double> weights)
    : kernel(kernel),
      shape(shape),
      width(points.width),
      groups(weights.size() / kGroup + 1),
      values(hwy::AllocateAligned<double>(groups * (1 + width) * kGroup)) {
  std::fill_n(values.get(), groups * (1 + width) * kGroup, 0);
  for (size_t i = 0; i < weights.size(); ++i) {
    double* lane = &values[i / kGroup * (1 + width) * kGroup + i % kGroup];
    *lane = weights[i];
    for (size_t k = 0; k < width; ++k) lane[(1 + k) * kGroup] = points[i][k];
  }
}

void KernelSum::AddAt(const double* z, std::span<double> sums) const {
  HWY_DYNAMIC_DISPATCH(KernelSumAt)(*this, z, sums);
}

}  // namespace furrow
#endif
