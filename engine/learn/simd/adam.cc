#include "engine/learn/simd/adam.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/learn/simd/adam.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace furrow::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr double kBeta1 = 0.9;
constexpr double kBeta2 = 0.999;
constexpr double kEpsilon = 1e-8;

// The mean and the square of a unit that has died would shrink into the subnormal numbers, and stay
// there. Many processors take a hundred times as long over those. Even the roots of these are far
// below kEpsilon.
template <typename T>
constexpr double kNegligible = sizeof(T) == 4 ? 1e-25 : 1e-200;

// No product is fused with a sum, so every instruction set gives the same bits.
template <typename T>
void StepAll(int step, double rate, T* gradients, T* means, T* squares, std::span<T> weights) {
  const double mean_rate = rate / (1 - std::pow(kBeta1, step));
  const double square_share = 1 - std::pow(kBeta2, step);
  const auto step_lanes = [&](auto d, size_t i) HWY_ATTR {
    const auto set = [d](double value) HWY_ATTR { return Set(d, static_cast<T>(value)); };
    const auto gradient = LoadU(d, gradients + i);
    auto mean = Add(Mul(set(kBeta1), LoadU(d, means + i)), Mul(set(1 - kBeta1), gradient));
    mean = IfThenZeroElse(Lt(Abs(mean), set(kNegligible<T>)), mean);
    auto square =
        Add(Mul(set(kBeta2), LoadU(d, squares + i)), Mul(set(1 - kBeta2), Mul(gradient, gradient)));
    square = IfThenZeroElse(Lt(square, set(kNegligible<T>)), square);
    const auto move =
        Div(Mul(set(mean_rate), mean), Add(Sqrt(Div(square, set(square_share))), set(kEpsilon)));
    StoreU(Zero(d), d, gradients + i);
    StoreU(mean, d, means + i);
    StoreU(square, d, squares + i);
    StoreU(Sub(LoadU(d, &weights[i]), move), d, &weights[i]);
  };
  const hn::ScalableTag<T> d;
  size_t i = 0;
  for (; i + Lanes(d) <= weights.size(); i += Lanes(d)) step_lanes(d, i);
  for (; i < weights.size(); ++i) step_lanes(hn::CappedTag<T, 1>(), i);
}

// Highway exports no templates.
constexpr auto& kStepFloats = StepAll<float>;
constexpr auto& kStepDoubles = StepAll<double>;

}  // namespace
}  // namespace furrow::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace furrow::simd {

HWY_EXPORT(kStepFloats);
HWY_EXPORT(kStepDoubles);

template <>
void Adam<float>::Step(std::span<float> gradient, double rate, std::span<float> weights) {
  HWY_DYNAMIC_DISPATCH(kStepFloats)(++steps_, rate, gradient.data(), mean_.data(), square_.data(),
                                    weights);
}

template <>
void Adam<double>::Step(std::span<double> gradient, double rate, std::span<double> weights) {
  HWY_DYNAMIC_DISPATCH(kStepDoubles)(++steps_, rate, gradient.data(), mean_.data(), square_.data(),
                                     weights);
}

}  // namespace furrow::simd
#endif
