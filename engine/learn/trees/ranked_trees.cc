#include "engine/learn/trees/ranked_trees.h"

#include <algorithm>
#include <array>
#include <boost/align/aligned_allocator.hpp>
#include <cmath>

#include "absl/container/fixed_array.h"

namespace furrow {
namespace {

// A column's bytes run from kLowestRank to 127, and so tell this many thresholds apart.
constexpr int kLowestRank = -128;
constexpr int kThresholdsPerRun = 255;

// More than `most` if the tree is deeper than that.
uint32_t DepthBelow(const FlatTrees& flat, uint32_t index, uint32_t most) {
  const uint32_t offset = flat.nodes[index].child_offset;
  if (offset == 0) return 0;
  if (most == 0) return 1;
  return 1 + std::max(DepthBelow(flat, index + offset, most - 1),
                      DepthBelow(flat, index + offset + 1, most - 1));
}

// How many thresholds are at or below each of the first `rows` values. Several binary searches go
// in step, as each waits for its loads.
std::array<int, kRankedRows> RanksAmong(std::span<const float> thresholds, size_t rows,
                                        const std::array<float, kRankedRows>& values) {
  constexpr size_t kSearches = 8;
  std::array<int, kRankedRows> ranks{};
  for (size_t row = 0; row < rows; row += kSearches) {
    std::array<size_t, kSearches> found{};
    for (size_t left = thresholds.size(); left > 0; left /= 2) {
      const size_t step = (left + 1) / 2;
      const float* const ahead = &thresholds[step - 1];
#pragma GCC unroll 8
      for (size_t k = 0; k < kSearches; ++k) {
        found[k] += static_cast<size_t>(ahead[found[k]] <= values[row + k]) * step;
      }
    }
#pragma GCC unroll 8
    for (size_t k = 0; k < kSearches; ++k) ranks[row + k] = static_cast<int>(found[k]);
  }
  return ranks;
}

}  // namespace

std::optional<RankedTrees> RankedTrees::Of(const FlatTrees& flat) {
  // A leaf of a filled tree takes 16 bytes, and a stored node 12.
  const size_t most_leaves = std::min<size_t>(8 * flat.nodes.size(), 1 << 23);
  RankedTrees ranked;
  uint32_t leaves = 0;
  for (const FlatTrees::Tree& tree : flat.trees) {
    const uint32_t depth =
        std::max(FullTree::kLeastDepth, DepthBelow(flat, tree.root, FullTree::kMostDepth));
    ranked.full_.trees.push_back({leaves, depth, tree.output});
    leaves += 1U << depth;
    if (depth > FullTree::kMostDepth || leaves > most_leaves) return std::nullopt;
  }
  for (const FlatTrees::Node& node : flat.nodes) {
    if (node.child_offset == 0) continue;
    if (node.feature >= ranked.features_.size()) ranked.features_.resize(node.feature + 1);
    ranked.features_[node.feature].thresholds.push_back(node.value);
  }
  for (Feature& feature : ranked.features_) {
    std::vector<float>& all = feature.thresholds;
    std::ranges::sort(all);
    all = std::vector<float>(all.begin(), std::unique(all.begin(), all.end()));
    feature.columns.resize((all.size() + kThresholdsPerRun - 1) / kThresholdsPerRun * 2);
  }
  ranked.bases_ = flat.bases;
  ranked.full_.splits.resize(leaves);
  ranked.full_.leaves.resize(leaves);
  for (size_t i = 0; i < flat.trees.size(); ++i) {
    ranked.AddNode(flat, flat.trees[i].root, 1, ranked.full_.trees[i]);
  }
  std::ranges::stable_sort(ranked.full_.trees, {}, &FullTree::output);
  return ranked;
}

// A leaf above the last level stands for all the leaves below it, whatever the splits between.
void RankedTrees::AddNode(const FlatTrees& flat, uint32_t index, size_t place,
                          const FullTree& tree) {
  const FlatTrees::Node& node = flat.nodes[index];
  if (const size_t leaves = size_t{1} << tree.depth; place >= leaves) {
    full_.leaves[tree.start + place - leaves] = node.value;
    return;
  }
  const bool splits = node.child_offset != 0;
  if (splits) full_.splits[tree.start + place] = SplitOf(node);
  AddNode(flat, index + node.child_offset, 2 * place, tree);
  AddNode(flat, index + node.child_offset + (splits ? 1 : 0), 2 * place + 1, tree);
}

RankSplit RankedTrees::SplitOf(const FlatTrees::Node& node) {
  Feature& feature = features_[node.feature];
  const auto rank = static_cast<int>(std::ranges::lower_bound(feature.thresholds, node.value) -
                                     feature.thresholds.begin());
  std::optional<uint32_t>& column =
      feature.columns[rank / kThresholdsPerRun * 2 + (node.missing_goes_left != 0 ? 0 : 1)];
  if (!column) column = columns_++;
  const auto byte = static_cast<uint8_t>(rank % kThresholdsPerRun + kLowestRank);
  return {static_cast<uint32_t>(*column * kRankedRows), byte * 0x01010101U};
}

void RankedTrees::Rank(size_t rows, const double* values, size_t width, int8_t* ranks) const {
  for (size_t i = 0; i < features_.size(); ++i) {
    const Feature& feature = features_[i];
    if (feature.columns.empty()) continue;
    // The thresholds were found on floats, so a double must be rounded before it is compared.
    std::array<float, kRankedRows> x{};
    for (size_t row = 0; row < rows; ++row) x[row] = static_cast<float>(values[row * width + i]);
    const std::array<int, kRankedRows> rank = RanksAmong(feature.thresholds, rows, x);
    for (size_t slot = 0; slot < feature.columns.size(); ++slot) {
      if (!feature.columns[slot]) continue;
      const int first = static_cast<int>(slot / 2) * kThresholdsPerRun;
      const int if_missing = slot % 2 == 0 ? 0 : kThresholdsPerRun;
      std::array<int8_t, kRankedRows> bytes;
      for (size_t row = 0; row < kRankedRows; ++row) {
        const int within = std::min(std::max(rank[row] - first, 0), kThresholdsPerRun);
        bytes[row] = static_cast<int8_t>((std::isnan(x[row]) ? if_missing : within) + kLowestRank);
      }
      std::ranges::copy(bytes, ranks + *feature.columns[slot] * kRankedRows);
    }
  }
}

void RankedTrees::AddToRows(size_t rows, std::span<const double> features,
                            std::span<double> sums) const {
  const size_t width = features.size() / rows;
  const size_t outputs = bases_.size();
  // The splits that only fill a tree out read the first column, so there must be one.
  std::vector<int8_t, boost::alignment::aligned_allocator<int8_t, kRankedRows>> ranks(
      std::max(1U, columns_) * kRankedRows);
  absl::FixedArray<double, 8 * kRankedRows> totals(outputs * kRankedRows, 0);
  for (size_t first = 0; first < rows; first += kRankedRows) {
    const size_t count = std::min(kRankedRows, rows - first);
    const std::span<double> own = sums.subspan(first * outputs, count * outputs);
    const auto total_of = [&](size_t i) -> double& {
      return totals[i % outputs * kRankedRows + i / outputs];
    };
    Rank(count, &features[first * width], width, ranks.data());
    for (size_t i = 0; i < own.size(); ++i) total_of(i) = own[i] + bases_[i % outputs];
    AddLeaves(full_, count, ranks.data(), totals.data());
    for (size_t i = 0; i < own.size(); ++i) own[i] = total_of(i);
  }
}

}  // namespace furrow
