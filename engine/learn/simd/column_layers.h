#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "engine/learn/simd/block_column.h"

namespace furrow {

// The rows lie across the lanes, so a layer of few units wastes none, and no sum crosses them. A
// row meets the same operations in the same order wherever it lies.

// The units whose sums stay in registers together.
inline constexpr size_t kUnitsInGroup = 6;

// The most features and hidden units that a network may have together.
inline constexpr size_t kMostColumnValues = 192;

struct ColumnLayer {
  ColumnLayer(size_t input_count, size_t units)
      : inputs(input_count),
        groups((units + kUnitsInGroup - 1) / kUnitsInGroup),
        weights(groups * inputs * kUnitsInGroup),
        biases(groups * kUnitsInGroup) {}

  float& Weight(size_t unit, size_t input) {
    return weights[(unit / kUnitsInGroup * inputs + input) * kUnitsInGroup + unit % kUnitsInGroup];
  }

  size_t inputs;
  size_t groups;
  std::vector<float> weights;
  std::vector<float> biases;
};

struct ColumnLayers {
  std::vector<double> center;
  std::vector<double> inverse_scale;
  float reach;         // of the scaled features, either way
  ColumnLayer hidden;  // its units give their tanh over FineTanh::kFactor
  ColumnLayer last;    // reads the scaled features, and then the hidden units
};

using BlockRows = std::bitset<kBlockColumnRows>;

// Adds to the outputs of the first `rows` rows. Returns those that it left as they were, because a
// feature is missing or beyond reach.
BlockRows AddColumnLayers(const ColumnLayers& network, size_t rows, const BlockColumn* features,
                          std::span<BlockColumn* const> outputs);

}  // namespace furrow
