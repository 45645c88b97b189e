#pragma once

#include <span>
#include <vector>

namespace furrow::simd {

// Adam (Kingma and Ba 2015), with the constants that they recommend. At step t:
//
//   mean    = β1 mean   + (1 - β1) gradient
//   square  = β2 square + (1 - β2) gradient²
//   weight -= rate mean / (1 - β1^t) / (√(square / (1 - β2^t)) + ε)
template <typename Number = double>
class Adam {
 public:
  explicit Adam(size_t size) : mean_(size), square_(size) {}

  // Leaves the gradient zero, for the next batch to add to.
  void Step(std::span<Number> gradient, double rate, std::span<Number> weights);

 private:
  std::vector<Number> mean_;
  std::vector<Number> square_;
  int steps_ = 0;
};

template <>
void Adam<float>::Step(std::span<float> gradient, double rate, std::span<float> weights);
template <>
void Adam<double>::Step(std::span<double> gradient, double rate, std::span<double> weights);

}  // namespace furrow::simd
