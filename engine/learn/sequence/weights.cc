#include "engine/learn/sequence/weights.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace furrow::sequence {
namespace {

// About the size of an embedded input, so that neither drowns the other.
constexpr double kPositionSize = 0.3;

void FillUniform(std::span<double> values, double limit, Random& random) {
  for (double& value : values) value = random.Uniform(-limit, limit);
}

// Gram and Schmidt's process on normal draws. There may be no more columns than rows.
void FillOrthogonal(std::span<double> values, size_t rows, Random& random) {
  for (size_t start = 0; start < values.size(); start += rows) {
    const std::span<double> column = values.subspan(start, rows);
    const auto dot = [&](size_t other) {
      return std::transform_reduce(column.begin(), column.end(), values.begin() + other, 0.0);
    };
    for (double& value : column) value = random.Normal();
    for (size_t earlier = 0; earlier < start; earlier += rows) {
      const double along = dot(earlier);
      for (size_t i = 0; i < rows; ++i) column[i] -= along * values[earlier + i];
    }
    const double length = std::sqrt(dot(start));
    for (double& value : column) value /= length;
  }
}

}  // namespace

std::vector<double> StartingWeights(const Graph& graph, Random& random) {
  std::vector<double> weights(graph.weight_count());
  for (const Tensor& tensor : graph.tensors()) {
    const std::span<double> own = std::span(weights).subspan(tensor.offset, tensor.size());
    switch (tensor.kind) {
      case Tensor::kKernel:
        FillUniform(own, std::sqrt(6.0 / (tensor.rows + tensor.columns)), random);
        break;
      case Tensor::kRecurrentKernel:
        FillOrthogonal(own, tensor.rows, random);
        break;
      case Tensor::kPositions:
        FillUniform(own, kPositionSize, random);
        break;
      case Tensor::kGain:
        std::ranges::fill(own, 1);
        break;
      case Tensor::kBias:
      case Tensor::kFolded:
        break;
    }
  }
  return weights;
}

std::vector<Index> SmallestWeights(const Graph& graph, std::span<const float> weights,
                                   double share) {
  // Ties go by place, so that the choice does not depend on the standard library.
  const auto rank = [&](Index place) { return std::pair(std::abs(weights[place]), place); };
  std::vector<Index> smallest;
  // A layer's kernel and bias are at each end.
  for (const Tensor& tensor : std::span(graph.tensors()).subspan(2, graph.tensors().size() - 4)) {
    if (tensor.kind != Tensor::kKernel && tensor.kind != Tensor::kRecurrentKernel) continue;
    std::vector<Index> places(tensor.size());
    std::iota(places.begin(), places.end(), tensor.offset);
    const auto end = places.begin() + static_cast<Index>(share * tensor.size());
    std::ranges::nth_element(places, end, {}, rank);
    smallest.insert(smallest.end(), places.begin(), end);
  }
  std::ranges::sort(smallest);
  return smallest;
}

}  // namespace furrow::sequence
