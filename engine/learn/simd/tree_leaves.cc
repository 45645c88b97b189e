#include "engine/learn/simd/tree_leaves.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/learn/simd/tree_leaves.cc"
#include "hwy/foreach_target.h"
// These must follow it.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace furrow::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Bytes = hn::CappedTag<int8_t, kRankedRows>;
constexpr size_t kLanes = hn::MaxLanes(Bytes());

HWY_INLINE hn::Mask<Bytes> GoRight(const RankSplit& split, const int8_t* ranks) {
  const Bytes d;
#if HWY_TARGET == HWY_SCALAR
  const auto threshold = hn::Set(d, static_cast<int8_t>(split.threshold));
#else
  const auto threshold =
      hn::BitCast(d, hn::Set(hn::Repartition<uint32_t, Bytes>(), split.threshold));
#endif
  return hn::Gt(hn::LoadU(d, ranks + split.column_start), threshold);
}

// The number of each row's leaf among those below split n, negated, since a true mask is -1.
template <uint32_t kDepth>
HWY_INLINE hn::Vec<Bytes> NegatedLeaf(const RankSplit* splits, size_t n, const int8_t* ranks) {
  const Bytes d;
  const auto right = GoRight(splits[n], ranks);
  if constexpr (kDepth == 1) {
    return hn::VecFromMask(d, right);
  } else {
    const auto on_right = NegatedLeaf<kDepth - 1>(splits, 2 * n + 1, ranks);
    return hn::IfThenElse(right, hn::Sub(on_right, hn::Set(d, 1 << (kDepth - 1))),
                          NegatedLeaf<kDepth - 1>(splits, 2 * n, ranks));
  }
}

// From the bottom up: each split chooses between what its two sides have found.
HWY_INLINE hn::Vec<Bytes> LeafNumbers(const RankSplit* splits, uint32_t depth,
                                      const int8_t* ranks) {
  constexpr uint32_t kBottom = FullTree::kLeastDepth;
  const Bytes d;
  hn::Vec<Bytes> found[2 << (FullTree::kMostDepth - kBottom)];
  const size_t subtrees = size_t{1} << (depth - kBottom);
  auto first_leaf = hn::Zero(d);
  size_t n = subtrees;
  do {
    found[n] = hn::Sub(first_leaf, NegatedLeaf<kBottom>(splits, n, ranks));
    first_leaf = hn::Add(first_leaf, hn::Set(d, 1 << kBottom));
  } while (++n < 2 * subtrees);
  for (n = subtrees - 1; n > 0; --n) {
    found[n] = hn::IfThenElse(GoRight(splits[n], ranks), found[2 * n + 1], found[2 * n]);
  }
  return found[1];
}

// Trees of one output, whose leaves are added in one pass over its totals.
struct Grove {
  static constexpr size_t kMostTrees = 16;

  HWY_ALIGN uint8_t numbers[kMostTrees][kRankedRows];  // of each row's leaf
  const double* leaves[kMostTrees];
  size_t trees;
};

HWY_INLINE void AddGrove(const Grove& grove, size_t rows, double* totals) {
  constexpr size_t kSideBySide = 8;
  for (size_t row = 0; row < rows; row += kSideBySide) {
    double sums[kSideBySide];
#pragma GCC unroll 8
    for (size_t k = 0; k < kSideBySide; ++k) sums[k] = totals[row + k];
    for (size_t tree = 0; tree < grove.trees; ++tree) {
#pragma GCC unroll 8
      for (size_t k = 0; k < kSideBySide; ++k) {
        sums[k] += grove.leaves[tree][grove.numbers[tree][row + k]];
      }
    }
#pragma GCC unroll 8
    for (size_t k = 0; k < kSideBySide; ++k) totals[row + k] = sums[k];
  }
}

void AddTreeLeaves(const FullTrees& full, size_t rows, const int8_t* ranks, double* totals) {
  const hn::RebindToUnsigned<Bytes> du;
  Grove grove{};
  for (size_t i = 0; i < full.trees.size(); ++i) {
    const FullTree& tree = full.trees[i];
    for (size_t row = 0; row < rows; row += kLanes) {
      const auto found = LeafNumbers(&full.splits[tree.start], tree.depth, ranks + row);
      hn::Store(hn::BitCast(du, found), du, grove.numbers[grove.trees] + row);
    }
    grove.leaves[grove.trees++] = &full.leaves[tree.start];
    const bool last = i + 1 == full.trees.size() || full.trees[i + 1].output != tree.output;
    if (last || grove.trees == Grove::kMostTrees) {
      AddGrove(grove, rows, totals + tree.output * kRankedRows);
      grove.trees = 0;
    }
  }
}

size_t ByteLanes() { return kLanes; }

}  // namespace
}  // namespace furrow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace furrow {

HWY_EXPORT(AddTreeLeaves);
HWY_EXPORT(ByteLanes);

void AddLeaves(const FullTrees& full, size_t rows, const int8_t* ranks, double* totals) {
  HWY_DYNAMIC_DISPATCH(AddTreeLeaves)(full, rows, ranks, totals);
}

bool PaysToRank(size_t rows) { return rows >= 4 && HWY_DYNAMIC_DISPATCH(ByteLanes)() >= 16; }

}  // namespace furrow
#endif
