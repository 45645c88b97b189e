#pragma once

#include <span>

#include "engine/learn/sequence/batch.h"

namespace furrow::sequence {

// A batch of rows on its way through a graph and back, in float or in double. Each thread needs its
// own; using one again saves its allocations. The graph and the weights must outlive it.
template <typename Number>
class Pass : public Batch<Number> {
 public:
  Pass(const Graph& graph, std::span<const Number> weights);
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;

  // The folded tensors of the weights as they are now.
  std::span<const Number> Refold();

  // Takes the inputs and gives the outputs, both row after row. Dropout draws from `random`, and
  // drops nothing without it.
  std::span<const Number> Forward(std::span<const Number> inputs, Random* random = nullptr);

  // The sum of the squared errors of the last Forward, leaving out targets that are NaN.
  double SquaredError(std::span<const Number> targets) const;

  // Adds to `gradient` that of `factor` times SquaredError.
  void Backward(std::span<const Number> targets, double factor, std::span<Number> gradient);

  // The rest is for layers. A slope is the derivative of the loss.
  ViewOf<Number> Slope(Node node) {
    const Index rows = this->rows();
    return {slopes_.data() + node.offset * rows, node.channels, node.steps * rows};
  }
  ViewOf<Number> Slope(Node node, Index step, Index count = 1) {
    return Slope(node.Steps(step, count));
  }
  ViewOf<Number> Slope(Tensor tensor) {
    Number* const all = tensor.kind == Tensor::kFolded ? folded_slopes_.data() : gradient_.data();
    return {all + tensor.offset, tensor.rows, tensor.columns};
  }
  ViewOf<Number> Folded(Tensor tensor) {
    return {all_folded_.data() + tensor.offset, tensor.rows, tensor.columns};
  }

 private:
  const Graph& graph_;
  std::span<const Number> all_weights_;
  std::span<Number> gradient_;
  Aligned<Number> all_folded_;
  Aligned<Number> folded_slopes_;
  Aligned<Number> all_values_;
  Aligned<Number> slopes_;
};

extern template class Pass<float>;
extern template class Pass<double>;

}  // namespace furrow::sequence
