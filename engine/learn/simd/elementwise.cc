#include "engine/learn/simd/elementwise.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/learn/simd/elementwise.cc"
#include "hwy/aligned_allocator.h"
#include "hwy/foreach_target.h"
// Only after foreach_target.h.
#include "engine/learn/simd/math-inl.h"
#include "engine/learn/simd/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace furrow::simd::HWY_NAMESPACE {
namespace {

using furrow::HWY_NAMESPACE::FlushedExp;
using furrow::HWY_NAMESPACE::Tanh;

// Vectors of one lane round as whole ones do.
template <typename T, typename Visit>
HWY_INLINE void ForLanes(size_t count, const Visit& visit) {
  size_t i = 0;
  const hn::ScalableTag<T> whole;
  for (; i + Lanes(whole) <= count; i += Lanes(whole)) visit(whole, i);
  for (; i < count; ++i) visit(hn::CappedTag<T, 1>(), i);
}

void TanhFloats(std::span<float> x) {
  ForLanes<float>(x.size(),
                  [x](auto d, size_t i) HWY_ATTR { StoreU(Tanh(d, LoadU(d, &x[i])), d, &x[i]); });
}

// Max treats NaN differently on each processor.
template <typename T>
void LargerOfEach(size_t count, const T* a, const T* b, T* larger) {
  ForLanes<T>(count, [=](auto d, size_t i) HWY_ATTR {
    const auto first = LoadU(d, a + i);
    const auto second = b ? LoadU(d, b + i) : Zero(d);
    StoreU(IfThenElse(Lt(first, second), second, first), d, larger + i);
  });
}

template <typename T>
void RouteAll(size_t count, const T* slopes, const T* a, const T* b, T* if_above, T* otherwise) {
  ForLanes<T>(count, [=](auto d, size_t i) HWY_ATTR {
    const auto above = Gt(LoadU(d, a + i), b ? LoadU(d, b + i) : Zero(d));
    const auto slope = LoadU(d, slopes + i);
    StoreU(Add(LoadU(d, if_above + i), IfThenElseZero(above, slope)), d, if_above + i);
    if (otherwise)
      StoreU(Add(LoadU(d, otherwise + i), IfThenZeroElse(above, slope)), d, otherwise + i);
  });
}

template <typename T>
void AddScaledColumns(T factor, const Strided<const T> terms, const Strided<T> sums) {
  // Columns without gaps between them go as one.
  const bool joined = terms.column_step == terms.rows && sums.column_step == sums.rows;
  const ptrdiff_t run = joined ? sums.columns : 1;
  for (ptrdiff_t j = 0; j < sums.columns; j += run) {
    const T* const term = &terms(0, j);
    T* const sum = &sums(0, j);
    ForLanes<T>(run * sums.rows, [=](auto d, size_t i) HWY_ATTR {
      StoreU(Add(LoadU(d, sum + i), Mul(Set(d, factor), LoadU(d, term + i))), d, sum + i);
    });
  }
}

// The softmax of each lane, over `count` vectors.
template <typename T>
HWY_INLINE void SoftmaxOfLanes(T scale, ptrdiff_t count, T* vectors) {
  const hn::ScalableTag<T> d;
  const auto at = [=](ptrdiff_t i) HWY_ATTR { return Load(d, vectors + i * kLanes<T>); };
  auto largest = at(0);
  for (ptrdiff_t i = 1; i < count; ++i) largest = Max(largest, at(i));
  for (ptrdiff_t i = 0; i < count; ++i) {
    const auto x = Mul(Set(d, scale), Sub(at(i), largest));
    Store(IfThenElse(Eq(x, x), FlushedExp(d, x), x), d, vectors + i * kLanes<T>);
  }
  // Four at a time, which rounds less and waits less.
  auto sum = Zero(d);
  ptrdiff_t i = 0;
  for (; i + 4 <= count; i += 4) {
    sum = Add(sum, Add(Add(at(i), at(i + 1)), Add(at(i + 2), at(i + 3))));
  }
  for (; i < count; ++i) sum = Add(sum, at(i));
  const auto inverse = Div(Set(d, 1), sum);
  for (i = 0; i < count; ++i) Store(Mul(at(i), inverse), d, vectors + i * kLanes<T>);
}

// A column goes in a lane, so that short ones fill the vectors too.
template <typename T>
void SoftmaxOfColumns(T scale, const Strided<T> scores) {
  const auto vectors = hwy::AllocateAligned<T>(scores.rows * kLanes<T>);
  for (ptrdiff_t j = 0; j < scores.columns; j += kLanes<T>) {
    const Strided<T> part =
        scores.Block(0, j, scores.rows, std::min(kLanes<T>, scores.columns - j)).Transposed();
    RowsToLanes<T>(part, vectors.get(), kLanes<T>);
    SoftmaxOfLanes(scale, scores.rows, vectors.get());
    LanesToRows(vectors.get(), part);
  }
}

// Highway exports no templates.
constexpr auto& kLargerFloats = LargerOfEach<float>;
constexpr auto& kLargerDoubles = LargerOfEach<double>;
constexpr auto& kRouteFloats = RouteAll<float>;
constexpr auto& kRouteDoubles = RouteAll<double>;
constexpr auto& kAddFloats = AddScaledColumns<float>;
constexpr auto& kAddDoubles = AddScaledColumns<double>;
constexpr auto& kSoftmaxFloats = SoftmaxOfColumns<float>;
constexpr auto& kSoftmaxDoubles = SoftmaxOfColumns<double>;

}  // namespace
}  // namespace furrow::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace furrow::simd {

HWY_EXPORT(TanhFloats);
HWY_EXPORT(kLargerFloats);
HWY_EXPORT(kLargerDoubles);
HWY_EXPORT(kRouteFloats);
HWY_EXPORT(kRouteDoubles);
HWY_EXPORT(kAddFloats);
HWY_EXPORT(kAddDoubles);
HWY_EXPORT(kSoftmaxFloats);
HWY_EXPORT(kSoftmaxDoubles);

void TanhOfEach(std::span<float> values) { HWY_DYNAMIC_DISPATCH(TanhFloats)(values); }

void SetLarger(size_t count, const float* a, const float* b, float* larger) {
  HWY_DYNAMIC_DISPATCH(kLargerFloats)(count, a, b, larger);
}

void SetLarger(size_t count, const double* a, const double* b, double* larger) {
  HWY_DYNAMIC_DISPATCH(kLargerDoubles)(count, a, b, larger);
}

void RouteSlopes(size_t count, const float* slopes, const float* a, const float* b, float* if_above,
                 float* otherwise) {
  HWY_DYNAMIC_DISPATCH(kRouteFloats)(count, slopes, a, b, if_above, otherwise);
}

void RouteSlopes(size_t count, const double* slopes, const double* a, const double* b,
                 double* if_above, double* otherwise) {
  HWY_DYNAMIC_DISPATCH(kRouteDoubles)(count, slopes, a, b, if_above, otherwise);
}

void AddScaled(double factor, const Strided<const float>& terms, const Strided<float>& sums) {
  HWY_DYNAMIC_DISPATCH(kAddFloats)(static_cast<float>(factor), terms, sums);
}

void AddScaled(double factor, const Strided<const double>& terms, const Strided<double>& sums) {
  HWY_DYNAMIC_DISPATCH(kAddDoubles)(factor, terms, sums);
}

void Softmax(double scale, const Strided<float>& scores) {
  HWY_DYNAMIC_DISPATCH(kSoftmaxFloats)(static_cast<float>(scale), scores);
}

void Softmax(double scale, const Strided<double>& scores) {
  HWY_DYNAMIC_DISPATCH(kSoftmaxDoubles)(scale, scores);
}

}  // namespace furrow::simd
#endif
