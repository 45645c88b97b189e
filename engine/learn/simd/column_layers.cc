#include "engine/learn/simd/column_layers.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/learn/simd/column_layers.cc"
#include "hwy/foreach_target.h"
// These must follow it.
#include "engine/learn/simd/math-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace furrow::HWY_NAMESPACE {
namespace {

using Floats = hn::CappedTag<float, 16>;
using Doubles = hn::CappedTag<double, 8>;
using Narrowed = hn::Rebind<float, Doubles>;
constexpr size_t kLanes = hn::MaxLanes(Floats());

// Some whole vectors of rows, on their way through the network.
template <size_t kVectors>
class Tile {
 public:
  static constexpr size_t kRows = kVectors * kLanes;

  // Starts at the row `first`, of `rows` in all.
  HWY_INLINE Tile(const ColumnLayers& network, size_t first, size_t rows)
      : network_(network), first_(first), count_(std::min(kRows, rows - first)) {}

  HWY_INLINE void Run(const BlockColumn* features, std::span<BlockColumn* const> outputs,
                      BlockRows& left) {
    Scale(features);
    for (size_t group = 0; group < network_.hidden.groups; ++group) SumHidden(group);
    Activate();
    const BlockRows far = FarRows();
    for (size_t group = 0; group < network_.last.groups; ++group) AddOutputs(group, far, outputs);
    left |= far << first_;
  }

 private:
  using Sums = hn::Vec<Floats>[kUnitsInGroup * kVectors];

  // Rows past the last become zeros, whatever lies there.
  HWY_INLINE void Scale(const BlockColumn* features) {
    const Doubles d;
    constexpr size_t kParts = kRows / hn::MaxLanes(Doubles());
    hn::Mask<Doubles> filled[kParts];
#pragma GCC unroll 8
    for (size_t k = 0; k < kParts; ++k)
      filled[k] = hn::FirstN(d, count_ - std::min(count_, k * hn::Lanes(d)));
    const double* centers = network_.center.data();
    const double* inverses = network_.inverse_scale.data();
    for (size_t i = 0, end = network_.center.size(), first = first_; i < end; ++i) {
      const auto shift = hn::Set(d, -centers[i] * inverses[i]);
      const auto inverse = hn::Set(d, inverses[i]);
#pragma GCC unroll 8
      for (size_t k = 0; k < kParts; ++k) {
        const size_t row = k * hn::Lanes(d);
        const auto z = hn::MulAdd(hn::Load(d, &features[i][first + row]), inverse, shift);
        hn::Store(hn::DemoteTo(Narrowed(), hn::IfThenElseZero(filled[k], z)), Narrowed(),
                  &values_[i][row]);
      }
    }
  }

  // As integers, magnitudes keep their order, NaN last.
  HWY_INLINE BlockRows FarRows() const {
    const Floats d;
    const hn::RebindToSigned<Floats> di;
    const size_t features = network_.center.size();
    BlockRows far;
    for (size_t row = 0; row < kRows; row += kLanes) {
      auto largest = hn::Zero(di);
#pragma GCC unroll 4
      for (size_t i = 0; i < features; ++i)
        largest = hn::Max(largest, hn::BitCast(di, hn::Abs(hn::Load(d, &values_[i][row]))));
      uint8_t bits[8] = {};
      hn::StoreMaskBits(di, hn::Gt(largest, hn::BitCast(di, hn::Set(d, network_.reach))), bits);
      far |= BlockRows(bits[0] + 256U * bits[1]) << row;
    }
    return far;
  }

  HWY_INLINE void Sum(const ColumnLayer& layer, size_t group, Sums& sums) const {
    const Floats d;
#pragma GCC unroll 24
    for (size_t k = 0; k < kUnitsInGroup * kVectors; ++k)
      sums[k] = hn::Set(d, layer.biases[group * kUnitsInGroup + k / kVectors]);
    const float* weights = layer.weights.data() + group * layer.inputs * kUnitsInGroup;
    for (size_t i = 0; i < layer.inputs; ++i, weights += kUnitsInGroup) {
#pragma GCC unroll 24
      for (size_t k = 0; k < kUnitsInGroup * kVectors; ++k) {
        sums[k] = hn::MulAdd(hn::Set(d, weights[k / kVectors]),
                             hn::Load(d, &values_[i][k % kVectors * kLanes]), sums[k]);
      }
    }
  }

  HWY_INLINE void SumHidden(size_t group) {
    Sums sums;
    Sum(network_.hidden, group, sums);
    float* out = values_[network_.center.size() + group * kUnitsInGroup];
#pragma GCC unroll 24
    for (size_t k = 0; k < kUnitsInGroup * kVectors; ++k)
      hn::Store(WithinMagnitude(Floats(), sums[k], FineTanh::kReach), Floats(), out + k * kLanes);
  }

  HWY_INLINE void Activate() {
    const Floats d;
    constexpr size_t kInStep = 3;
    static_assert(kUnitsInGroup % kInStep == 0);
    float* at = values_[network_.center.size()];
    for (const float* end = at + network_.hidden.biases.size() * kRows; at != end;
         at += kInStep * kLanes) {
      hn::Vec<Floats> x[kInStep];
#pragma GCC unroll 4
      for (size_t k = 0; k < kInStep; ++k) x[k] = hn::Load(d, at + k * kLanes);
      hn::Vec<Floats> ratios[kInStep];
      TanhOverX<FineTanh>(d, x, ratios);
#pragma GCC unroll 4
      for (size_t k = 0; k < kInStep; ++k) hn::Store(hn::Mul(x[k], ratios[k]), d, at + k * kLanes);
    }
  }

  HWY_INLINE void AddOutputs(size_t group, BlockRows far, std::span<BlockColumn* const> all) const {
    Sums sums;
    Sum(network_.last, group, sums);
    HWY_ALIGN float answers[kUnitsInGroup * kRows];
#pragma GCC unroll 24
    for (size_t k = 0; k < kUnitsInGroup * kVectors; ++k)
      hn::Store(sums[k], Floats(), answers + k * kLanes);
    for (size_t i = 0; far.any() && i < std::size(answers); ++i) {
      if (far[i % kRows]) answers[i] = 0;
    }
    const Doubles d;
    const std::span<BlockColumn* const> outputs = all.subspan(group * kUnitsInGroup);
    for (size_t unit = 0; unit < std::min(kUnitsInGroup, outputs.size()); ++unit) {
      double* out = outputs[unit]->data() + first_;
      for (size_t row = 0; row < count_; row += hn::Lanes(d)) {
        const auto answer = hn::PromoteTo(d, hn::Load(Narrowed(), answers + unit * kRows + row));
        hn::Store(hn::Add(hn::Load(d, out + row), answer), d, out + row);
      }
    }
  }

  const ColumnLayers& network_;
  size_t first_;
  size_t count_;
  // The scaled features, and then the hidden units, up to a whole group.
  HWY_ALIGN float values_[kMostColumnValues + kUnitsInGroup][kRows];
};

template <size_t kVectors>
HWY_NOINLINE void RunTile(const ColumnLayers& network, size_t first, size_t rows,
                          const BlockColumn* features, std::span<BlockColumn* const> outputs,
                          BlockRows& left) {
  Tile<kVectors>(network, first, rows).Run(features, outputs, left);
}

BlockRows AddColumns(const ColumnLayers& network, size_t rows, const BlockColumn* features,
                     std::span<BlockColumn* const> outputs) {
  BlockRows left;
  size_t row = 0;
  for (; row + kLanes < rows; row += 2 * kLanes)
    RunTile<2>(network, row, rows, features, outputs, left);
  if (row < rows) RunTile<1>(network, row, rows, features, outputs, left);
  return left;
}

}  // namespace
}  // namespace furrow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace furrow {

HWY_EXPORT(AddColumns);

BlockRows AddColumnLayers(const ColumnLayers& network, size_t rows, const BlockColumn* features,
                          std::span<BlockColumn* const> outputs) {
  return HWY_DYNAMIC_DISPATCH(AddColumns)(network, rows, features, outputs);
}

}  // namespace furrow
#endif
