#include "engine/learn/simd/small_products.h"

#include <algorithm>
#include <array>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/learn/simd/small_products.cc"
#include "hwy/cache_control.h"
#include "hwy/foreach_target.h"
// These must follow it.
#include "engine/learn/simd/transpose-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace furrow::simd::HWY_NAMESPACE {
namespace {

// A tile's sums, its vectors of `a` and one of `b` must fit the registers: 32 with AVX-512, and 16
// with AVX2.
constexpr int kWideVectors = HWY_TARGET == HWY_AVX3 ? 4 : 2;
template <int kVectors>
constexpr ptrdiff_t kTileColumns = kVectors == 1 ? 8 : 6;
// A single column needs eight sums, to keep both multipliers busy.
constexpr int kTallVectors = 8;
constexpr ptrdiff_t kMostDepth = 128;
// Columns of `a` that lie a power of two apart crowd each other out of the first cache. A copy
// pays if it meets more columns of `b` than this.
constexpr ptrdiff_t kMostInPlace = 24;

// The first kVectors whole vectors of kColumns columns, from column j on.
template <int kVectors, int kColumns, typename T>
HWY_NOINLINE void Tile(const SmallProduct<T>& p, ptrdiff_t j) {
  const hn::ScalableTag<T> d;
  hn::Vec<decltype(d)> sums[kColumns * kVectors];
  const auto place = [j](int i, ptrdiff_t step) {
    return (j + i / kVectors) * step + i % kVectors * kLanes<T>;
  };
#pragma GCC unroll 24
  for (int i = 0; i < kColumns * kVectors; ++i) {
    sums[i] = p.start ? LoadU(d, p.start + place(i, p.start_step)) : Zero(d);
  }
  // The next tile's sums may be as far off as the last cache.
  for (ptrdiff_t next = j + kColumns; next < std::min(j + 2L * kColumns, p.b.columns); ++next) {
    hwy::Prefetch(&p.result(0, next));
  }
  const T* a = p.a.data;
  const T* b = &p.b(0, j);
  for (ptrdiff_t k = p.b.rows; k > 0; --k, a += p.a.column_step, b += p.b.row_step) {
#pragma GCC unroll 24
    for (int i = 0; i < kColumns * kVectors; ++i) {
      sums[i] = MulAdd(LoadU(d, a + i % kVectors * kLanes<T>),
                       Set(d, b[i / kVectors * p.b.column_step]), sums[i]);
    }
  }
  T* const result = p.result.data;
  const ptrdiff_t step = p.result.column_step;
#pragma GCC unroll 24
  for (int i = 0; i < kColumns * kVectors; ++i) StoreU(sums[i], d, result + place(i, step));
}

// Two tiles of middling width are faster than a full and a narrow one.
ptrdiff_t TileWidth(ptrdiff_t left, ptrdiff_t most) {
  if (left <= most) return left;
  return left < 2 * most ? (left + 1) / 2 : most;
}

template <int kVectors, typename T, int... kPlaces>
constexpr auto TilesByWidth(std::integer_sequence<int, kPlaces...> /*places*/) {
  return std::array{Tile<kVectors, kPlaces + 1, T>...};
}

template <int kVectors, typename T>
void WholeStrip(const SmallProduct<T>& p) {
  static constexpr auto kTiles =
      TilesByWidth<kVectors, T>(std::make_integer_sequence<int, kTileColumns<kVectors>>());
  for (ptrdiff_t j = 0, width = 0; j < p.b.columns; j += width) {
    width = TileWidth(p.b.columns - j, kTileColumns<kVectors>);
    kTiles[width - 1](p, j);
  }
}

// Rows that do not fill their last vector are summed in a copy.
template <int kVectors, typename T>
void RaggedStrip(const SmallProduct<T>& p) {
  constexpr ptrdiff_t kStep = kVectors * kLanes<T>;
  constexpr ptrdiff_t kWidth = 2 * kTileColumns<kVectors>;
  const hn::ScalableTag<T> d;
  HWY_ALIGN T copy[kStep * kWidth];
  for (ptrdiff_t first = 0; first < p.b.columns; first += kWidth) {
    const ptrdiff_t width = std::min(kWidth, p.b.columns - first);
    const Strided<T> sums{copy, p.a.rows, width, 1, kStep};
    for (ptrdiff_t i = 0; p.start && i < sums.rows; i += kLanes<T>) {
      const ptrdiff_t count = std::min(kLanes<T>, sums.rows - i);
      for (ptrdiff_t j = 0; j < width; ++j) {
        CopyPadded(p.start + (first + j) * p.start_step + i, count, &sums(i, j));
      }
    }
    WholeStrip<kVectors, T>(
        {p.a, p.b.Block(0, first, p.b.rows, width), sums, p.start ? copy : nullptr, kStep});
    for (ptrdiff_t i = 0; i < sums.rows; i += kLanes<T>) {
      const ptrdiff_t count = std::min(kLanes<T>, sums.rows - i);
      for (ptrdiff_t j = 0; j < width; ++j) {
        StoreFirst(Load(d, &sums(i, j)), &p.result(i, first + j), count);
      }
    }
  }
}

// Copies `a` into columns of kStep, padded with zeros.
template <ptrdiff_t kStep, typename T>
Strided<const T> Pack(const Strided<const T> a, T* HWY_RESTRICT room) {
  for (ptrdiff_t i = 0; i < kStep; i += kLanes<T>) {
    const ptrdiff_t count = std::min(kLanes<T>, a.rows - i);
    if (a.row_step != 1) {
      RowsToLanes(a.Block(i, 0, count, a.columns), room + i, kStep);
      continue;
    }
    for (ptrdiff_t k = 0; k < a.columns; ++k) {
      CopyPadded(a.data + k * a.column_step + i, count, room + k * kStep + i);
    }
  }
  return {room, a.rows, a.columns, 1, kStep};
}

// The rows must reach into the last of the vectors.
template <int kVectors, typename T>
void Strip(const SmallProduct<T>& p) {
  constexpr ptrdiff_t kStep = kVectors * kLanes<T>;
  const bool whole = p.a.rows == kStep;
  if (whole && p.a.row_step == 1 && (p.a.column_step == kStep || p.b.columns <= kMostInPlace)) {
    return WholeStrip<kVectors>(p);
  }
  alignas(64) T room[kStep * kMostDepth];
  SmallProduct<T> part = p;
  for (ptrdiff_t k = 0; k < p.a.columns; k += kMostDepth) {
    const ptrdiff_t depth = std::min(kMostDepth, p.a.columns - k);
    part.a = Pack<kStep>(p.a.Block(0, k, p.a.rows, depth), room);
    part.b = p.b.Block(k, 0, depth, p.b.columns);
    whole ? WholeStrip<kVectors>(part) : RaggedStrip<kVectors>(part);
    part.start = p.result.data;
    part.start_step = p.result.column_step;
  }
}

template <typename T>
void CopyStart(const SmallProduct<T>& p) {
  for (ptrdiff_t j = 0; j < p.result.columns; ++j) {
    for (ptrdiff_t i = 0; i < p.result.rows; ++i)
      p.result(i, j) = p.start ? p.start[j * p.start_step + i] : 0;
  }
}

template <typename T>
void MultiplyStrips(const SmallProduct<T>& p) {
  if (p.a.columns == 0) return CopyStart(p);  // empty factors may have no address
  constexpr ptrdiff_t kTall = kTallVectors * kLanes<T>;
  SmallProduct<T> rows = p;
  for (ptrdiff_t left = p.a.rows; left > 0; left -= rows.a.rows) {
    const ptrdiff_t i = p.a.rows - left;
    rows.a.data = &p.a(i, 0);
    rows.result.data = p.result.data + i;
    rows.start = p.start ? p.start + i : nullptr;
    if (p.b.columns == 1 && p.a.row_step == 1 && left >= kTall) {
      rows.a.rows = kTall;
      Tile<kTallVectors, 1>(rows, 0);
    } else if (left >= kWideVectors * kLanes<T>) {
      rows.a.rows = kWideVectors * kLanes<T>;
      Strip<kWideVectors>(rows);
    } else {
      rows.a.rows = std::min(2 * kLanes<T>, left);
      left > kLanes<T> ? Strip<2>(rows) : Strip<1>(rows);
    }
  }
}

// Highway exports no templates.
constexpr auto& kMultiplyFloats = MultiplyStrips<float>;
constexpr auto& kMultiplyDoubles = MultiplyStrips<double>;

}  // namespace
}  // namespace furrow::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace furrow::simd {

HWY_EXPORT(kMultiplyFloats);
HWY_EXPORT(kMultiplyDoubles);

template <>
void SmallProduct<float>::Run() const {
  HWY_DYNAMIC_DISPATCH(kMultiplyFloats)(*this);
}

template <>
void SmallProduct<double>::Run() const {
  HWY_DYNAMIC_DISPATCH(kMultiplyDoubles)(*this);
}

}  // namespace furrow::simd
#endif
