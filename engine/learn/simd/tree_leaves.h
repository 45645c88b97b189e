#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace furrow {

// The rows that are ranked at a time, and so the length of a column of ranks or totals.
inline constexpr size_t kRankedRows = 64;

// A row goes right if its rank is above the threshold.
struct RankSplit {
  uint32_t column_start = 0;
  uint32_t threshold = 0;  // a signed byte four times over, which is quicker to spread than one
};

// A tree with every leaf at one depth. Its split n, from 1, leads to 2n and 2n + 1.
struct FullTree {
  static constexpr uint32_t kLeastDepth = 3;
  static constexpr uint32_t kMostDepth = 8;  // a leaf's number must fit in a byte

  uint32_t start;  // of its splits, and of its leaves
  uint32_t depth;
  uint32_t output;
};

struct FullTrees {
  std::vector<FullTree> trees;
  std::vector<RankSplit> splits;
  std::vector<double> leaves;
};

// Adds the leaves that the first `rows` rows reach to `totals`, which has a column for each output.
// It is fastest if `ranks` starts at a cache line, and each output's trees lie together.
void AddLeaves(const FullTrees& full, size_t rows, const int8_t* ranks, double* totals);

// AddLeaves tries every split, which pays only if the processor has vectors and the rows fill them.
bool PaysToRank(size_t rows);

}  // namespace furrow
