#include "engine/learn/sequence/pass.h"

#include <algorithm>
#include <cmath>

namespace furrow::sequence {
namespace {

// `assign` would store one number at a time.
template <typename Number>
void SetZeros(Aligned<Number>& numbers, size_t count) {
  numbers.resize(count);
  std::fill(numbers.begin(), numbers.end(), Number{0});
}

}  // namespace

template <typename Number>
Pass<Number>::Pass(const Graph& graph, std::span<const Number> weights)
    : Batch<Number>(weights.data(), nullptr, nullptr, 0),
      graph_(graph),
      all_weights_(weights),
      all_folded_(graph.folded_count()) {}

template <typename Number>
std::span<const Number> Pass<Number>::Refold() {
  for (const Fold& fold : graph_.folds()) fold.forward(*this);
  return all_folded_;
}

template <typename Number>
std::span<const Number> Pass<Number>::Forward(std::span<const Number> inputs, Random* random) {
  const Index rows = std::ssize(inputs) / graph_.input().steps;
  all_values_.resize(graph_.value_count() * rows);
  Batch<Number>::operator=(
      {all_weights_.data(), Refold().data(), all_values_.data(), rows, random});
  return this->Run(graph_, inputs.data());
}

template <typename Number>
double Pass<Number>::SquaredError(std::span<const Number> targets) const {
  const Number* outputs = this->Value(graph_.output()).data();
  double sum = 0;
  for (size_t i = 0; i < targets.size(); ++i) {
    const double error = static_cast<double>(outputs[i]) - targets[i];
    if (!std::isnan(targets[i])) sum += error * error;
  }
  return sum;
}

template <typename Number>
void Pass<Number>::Backward(std::span<const Number> targets, double factor,
                            std::span<Number> gradient) {
  gradient_ = gradient;
  SetZeros(slopes_, all_values_.size());
  SetZeros(folded_slopes_, all_folded_.size());
  const ViewOf<Number> outputs = this->Value(graph_.output());
  ViewOf<Number> slopes = Slope(graph_.output());
  for (Index i = 0; i < outputs.size(); ++i) {
    if (!std::isnan(targets[i])) slopes(i) = 2 * factor * (outputs(i) - targets[i]);
  }
  for (size_t i = graph_.layers().size(); i > 0; --i) graph_.layers()[i - 1].backward(*this);
  for (const Fold& fold : graph_.folds()) fold.backward(*this);
}

template class Pass<float>;
template class Pass<double>;

}  // namespace furrow::sequence
