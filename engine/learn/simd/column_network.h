#pragma once

#include <memory>
#include <span>

#include "engine/learn/simd/block_column.h"
#include "engine/learn/stage.h"

namespace furrow {

struct ColumnLayers;

// The serving form of the sum of some stages, for features that come as columns. Immutable.
using ColumnNetwork = std::shared_ptr<const ColumnLayers>;

// The stages must have loaded, with the same features and outputs. Null unless their predictors
// share a scaler, each is linear or has one hidden layer of tanh units, and on made-up rows the
// form stays well within kServingTolerance. `ranges` is as for Stage::Compile.
ColumnNetwork CompileColumnNetwork(std::span<const artifact::Stage* const> stored,
                                   std::span<const double> ranges);

// Adds the stages' outputs for the first `rows` rows. `form` is theirs, or null. The stages answer
// the rows that it does not. A row's outputs do not depend on the other rows.
void AddStagesToColumns(std::span<const Stage* const> stages, const ColumnNetwork& form,
                        size_t rows, std::span<const BlockColumn> features,
                        std::span<BlockColumn* const> outputs);

}  // namespace furrow
