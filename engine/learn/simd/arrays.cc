#include "engine/learn/simd/arrays.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/learn/simd/arrays.cc"
#include "hwy/foreach_target.h"
// After foreach_target.h.
#include "engine/learn/simd/math-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace furrow::HWY_NAMESPACE {
namespace {

using Tag = hn::ScalableTag<double>;
using Vector = hn::Vec<Tag>;
constexpr size_t kLanes = hn::MaxLanes(Tag());

HWY_INLINE Vector FlooredLogistic(Tag d, Vector x) { return Logistic(d, Max(x, Set(d, -40))); }

// Four vectors go side by side, as each is one long chain of dependent steps.
template <Vector (*kFunction)(Tag, Vector)>
void Replace(std::span<double> values) {
  constexpr size_t kGroup = 4 * kLanes;
  const Tag d;
  double rest[kGroup];
  for (size_t first = 0; first < values.size(); first += kGroup) {
    const size_t count = std::min(kGroup, values.size() - first);
    double* group = &values[first];
    if (count < kGroup) {
      std::fill(std::copy_n(group, count, rest), rest + kGroup, 0);
      group = rest;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < kGroup; i += kLanes) {
      const Vector x = LoadU(d, group + i);
      StoreU(IfThenElse(Eq(x, x), kFunction(d, x), x), d, group + i);
    }
    if (count < kGroup) std::copy_n(rest, count, &values[first]);
  }
}

bool AreWithin(std::span<const double> values, double low, double high) {
  const Tag d;
  auto within = hn::FirstN(d, kLanes);
  size_t i = 0;
#pragma GCC unroll 4
  for (; i + kLanes <= values.size(); i += kLanes) {
    const Vector x = LoadU(d, &values[i]);
    within = And(within, And(Ge(x, Set(d, low)), Le(x, Set(d, high))));
  }
  bool all = AllTrue(d, within);
  for (; i < values.size(); ++i) all = all && values[i] >= low && values[i] <= high;
  return all;
}

int64_t OwnTarget() { return HWY_TARGET; }

void ReplaceByExp(std::span<double> values) { Replace<FlushedExp<Tag>>(values); }
void ReplaceByTanh(std::span<double> values) { Replace<Tanh<Tag>>(values); }
void ReplaceByLogistic(std::span<double> values) { Replace<FlooredLogistic>(values); }

}  // namespace
}  // namespace furrow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace furrow {

HWY_EXPORT(OwnTarget);
HWY_EXPORT(AreWithin);
HWY_EXPORT(ReplaceByExp);
HWY_EXPORT(ReplaceByTanh);
HWY_EXPORT(ReplaceByLogistic);

int64_t simd::InstructionSet() { return HWY_DYNAMIC_DISPATCH(OwnTarget)(); }

bool simd::AllWithin(std::span<const double> values, double low, double high) {
  return HWY_DYNAMIC_DISPATCH(AreWithin)(values, low, high);
}

void simd::ExpOfEach(std::span<double> values) { HWY_DYNAMIC_DISPATCH(ReplaceByExp)(values); }
void simd::TanhOfEach(std::span<double> values) { HWY_DYNAMIC_DISPATCH(ReplaceByTanh)(values); }
void simd::LogisticOfEach(std::span<double> values) {
  HWY_DYNAMIC_DISPATCH(ReplaceByLogistic)(values);
}

}  // namespace furrow
#endif
