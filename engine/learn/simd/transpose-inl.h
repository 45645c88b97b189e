// Transposes in registers, for the sources in this folder. Include it after hwy/foreach_target.h,
// which reads it once for each target.

#if defined(FURROW_SIMD_TRANSPOSE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef FURROW_SIMD_TRANSPOSE_INL_H_
#undef FURROW_SIMD_TRANSPOSE_INL_H_
#else
#define FURROW_SIMD_TRANSPOSE_INL_H_
#endif

#include <algorithm>
#include <cstddef>

#include "engine/learn/simd/products.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace furrow::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
constexpr ptrdiff_t kLanes = hn::MaxLanes(hn::ScalableTag<T>());
template <typename T>
using Vector = hn::Vec<hn::ScalableTag<T>>;

// The first `count` numbers, and zeros. Nothing beyond them is read.
template <typename T>
HWY_INLINE Vector<T> LoadFirst(const T* from, ptrdiff_t count) {
  const hn::ScalableTag<T> d;
#if HWY_MEM_OPS_MIGHT_FAULT
  if (count == kLanes<T>) return LoadU(d, from);
  HWY_ALIGN T lanes[kLanes<T>] = {};
  SafeCopyN(count, d, from, lanes);
  return Load(d, lanes);
#else
  return MaskedLoad(FirstN(d, count), d, from);
#endif
}

// Stores LoadFirst as a whole vector. A vector that has just been put together in memory is slow to
// load, so this puts it together in place.
template <typename T>
HWY_INLINE void CopyPadded(const T* from, ptrdiff_t count, T* to) {
  const hn::ScalableTag<T> d;
  if (!HWY_MEM_OPS_MIGHT_FAULT || count == kLanes<T>) return Store(LoadFirst(from, count), d, to);
  Store(Zero(d), d, to);
  SafeCopyN(count, d, from, to);
}

// Writes only the first `count` lanes.
template <typename T>
HWY_INLINE void StoreFirst(Vector<T> vector, T* to, ptrdiff_t count) {
  const hn::ScalableTag<T> d;
  if (count == kLanes<T>) return StoreU(vector, d, to);
#if HWY_MEM_OPS_MIGHT_FAULT
  HWY_ALIGN T lanes[kLanes<T>];
  Store(vector, d, lanes);
  SafeCopyN(count, d, lanes, to);
#else
  BlendedStore(vector, FirstN(d, count), d, to);
#endif
}

// Parting the even lanes from the odd ones rotates the bits of each entry's place by one. After as
// many rounds as a lane's number has bits, vector and lane have changed places.
template <typename T>
HWY_INLINE void Transpose([[maybe_unused]] Vector<T> (&square)[kLanes<T>]) {
#if HWY_TARGET != HWY_SCALAR
  const hn::ScalableTag<T> d;
#pragma GCC unroll 4
  for (ptrdiff_t round = 1; round < kLanes<T>; round *= 2) {
    Vector<T> parted[kLanes<T>];
#pragma GCC unroll 8
    for (ptrdiff_t i = 0; i < kLanes<T> / 2; ++i) {
      parted[i] = ConcatEven(d, square[2 * i + 1], square[2 * i]);
      parted[i + kLanes<T> / 2] = ConcatOdd(d, square[2 * i + 1], square[2 * i]);
    }
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < kLanes<T>; ++i) square[i] = parted[i];
  }
#endif
}

// Stores each column of `rows` as a vector padded with zeros, `step` after the one before. There is
// at most a vector of rows, with a column step of 1.
template <typename T>
HWY_NOINLINE void RowsToLanes(const Strided<const T> rows, T* HWY_RESTRICT vectors,
                              ptrdiff_t step) {
  const hn::ScalableTag<T> d;
  for (ptrdiff_t first = 0; first < rows.columns; first += kLanes<T>) {
    const ptrdiff_t width = std::min(kLanes<T>, rows.columns - first);
    Vector<T> square[kLanes<T>];
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < kLanes<T>; ++i) {
      square[i] = i < rows.rows ? LoadFirst(rows.data + i * rows.row_step + first, width) : Zero(d);
    }
    Transpose<T>(square);
#pragma GCC unroll 16
    for (ptrdiff_t j = 0; j < kLanes<T>; ++j) {
      if (j < width) Store(square[j], d, vectors + (first + j) * step);
    }
  }
}

// The reverse, from vectors that lie side by side.
template <typename T>
HWY_NOINLINE void LanesToRows(const T* HWY_RESTRICT vectors, const Strided<T> rows) {
  const hn::ScalableTag<T> d;
  for (ptrdiff_t first = 0; first < rows.columns; first += kLanes<T>) {
    const ptrdiff_t width = std::min(kLanes<T>, rows.columns - first);
    Vector<T> square[kLanes<T>];
#pragma GCC unroll 16
    for (ptrdiff_t j = 0; j < kLanes<T>; ++j) {
      square[j] = j < width ? Load(d, vectors + (first + j) * kLanes<T>) : Zero(d);
    }
    Transpose<T>(square);
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < kLanes<T>; ++i) {
      if (i < rows.rows) StoreFirst(square[i], rows.data + i * rows.row_step + first, width);
    }
  }
}

}  // namespace furrow::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
