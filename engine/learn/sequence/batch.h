#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <span>
#include <vector>

#include "engine/learn/matrix.h"
#include "engine/learn/sequence/graph.h"

namespace furrow {
class Random;
}

namespace furrow::sequence {

// Starts at a cache line, so that the usual layers' vectors straddle none.
template <typename Number>
using Aligned = std::vector<Number, boost::alignment::aligned_allocator<Number, 64>>;

template <typename Number>
using ViewOf = Eigen::Map<Eigen::MatrixX<Number>>;

// What the layers see of some rows on their way forward through a graph. Owns nothing.
//
// A node's matrix has a row for each channel. Its columns are the whole batch at the first step,
// then the whole batch at the second, and so on. So a dense layer is one product for all steps, and
// a recurrent layer one product a step.
//
// A row's values must not depend on its batch, to the last bit. Eigen's sums and exponentials vary
// with the address, so on the way forward layers use neither.
template <typename Number>
class Batch {
 public:
  // `values` has room for those of all rows. Dropout drops nothing without `random`.
  Batch(const Number* weights, const Number* folded, Number* values, Index rows,
        Random* random = nullptr)
      : weights_(weights), folded_(folded), values_(values), rows_(rows), random_(random) {}

  // Takes the inputs and gives the outputs, both row after row.
  std::span<const Number> Run(const Graph& graph, const Number* inputs) {
    const Index steps = graph.input().steps;
    ViewOf<Number> input = Value(graph.input());
    for (Index row = 0; row < rows_; ++row) {
      for (Index step = 0; step < steps; ++step) {
        input(step * rows_ + row) = inputs[row * steps + step];
      }
    }
    for (const Layer& layer : graph.layers()) layer.forward(*this);
    const ViewOf<Number> output = Value(graph.output());
    return {output.data(), static_cast<size_t>(output.size())};
  }

  Index rows() const { return rows_; }
  Random* random() const { return random_; }

  ViewOf<Number> Value(Node node) const {
    return {values_ + node.offset * rows_, node.channels, node.steps * rows_};
  }
  ViewOf<Number> Value(Node node, Index step, Index count = 1) const {
    return Value(node.Steps(step, count));
  }
  Eigen::Map<const Eigen::MatrixX<Number>> Value(Tensor tensor) const {
    return {(tensor.kind == Tensor::kFolded ? folded_ : weights_) + tensor.offset, tensor.rows,
            tensor.columns};
  }

 private:
  const Number* weights_;
  const Number* folded_;
  Number* values_;
  Index rows_;
  Random* random_;
};

}  // namespace furrow::sequence
