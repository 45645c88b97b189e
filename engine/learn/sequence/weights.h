#pragma once

#include <span>
#include <vector>

#include "engine/learn/sequence/graph.h"
#include "engine/stats/random.h"

namespace furrow::sequence {

// Uniform kernels (Glorot and Bengio 2010), orthogonal recurrent kernels (Saxe et al. 2014), biases
// of 0 and gains of 1.
std::vector<double> StartingWeights(const Graph& graph, Random& random);

// Where the weights of least magnitude are, in rising order of place: the given share of each
// kernel (Han et al. 2015). The kernels of the first and the last layer are spared, as they are
// small and all else passes through them.
std::vector<Index> SmallestWeights(const Graph& graph, std::span<const float> weights,
                                   double share);

}  // namespace furrow::sequence
