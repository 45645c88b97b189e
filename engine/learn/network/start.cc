#include "engine/learn/network/start.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace furrow {
namespace {

void FillUniform(std::span<double> values, double low, double high, Random& random) {
  for (double& value : values) value = random.Uniform(low, high);
}

// Nguyen and Widrow (1990) give each unit a random direction, and space the biases so that the
// stretches in which the units respond, `reach` to either side of zero, tile the inputs' box.
void NguyenWidrow(const std::vector<Interval>& inputs, double reach, std::span<double> weights,
                  std::span<double> biases, Random& random) {
  std::vector<size_t> varying;
  for (size_t j = 0; j < inputs.size(); ++j) {
    if (inputs[j].high > inputs[j].low) varying.push_back(j);
  }
  if (varying.empty()) return;
  const size_t units = biases.size();
  const double length = reach * 0.7 * std::pow(units, 1.0 / varying.size());
  for (size_t unit = 0; unit < units; ++unit) {
    const std::span<double> row = weights.subspan(unit * inputs.size(), inputs.size());
    double square = 0;
    for (const size_t j : varying) {
      row[j] = random.Uniform(-1, 1);
      square += row[j] * row[j];
    }
    const double place = units == 1 ? 0 : 2.0 * unit / (units - 1) - 1;
    biases[unit] = std::copysign(length, row[varying.front()]) * place;
    // So far each input ran from -1 to 1.
    for (const size_t j : varying) {
      row[j] *= length / std::sqrt(square) * 2 / (inputs[j].high - inputs[j].low);
      biases[unit] -= row[j] * (inputs[j].low + inputs[j].high) / 2;
    }
  }
}

bool Saturates(Activation activation) { return std::isfinite(RangeOf(activation).high); }

// What a later layer takes in. Values with no bound are taken to be about 1 in size.
std::vector<Interval> InputsOf(const Network& network, size_t layer) {
  const Interval range = RangeOf(network.ActivationOf(layer - 1));
  std::vector<Interval> inputs(network.Inputs(layer), {std::max(range.low, -1.0), 1});
  return inputs;
}

}  // namespace

Eigen::VectorXd StartingParameters(Start start, const Network& network,
                                   const std::vector<Interval>& inputs, Random& random) {
  Eigen::VectorXd parameters = Eigen::VectorXd::Zero(network.size());
  for (size_t layer = 0; layer < network.layers(); ++layer) {
    const std::span biases(&parameters[network.BiasStart(layer)], network.Units(layer));
    const std::span weights(&parameters[network.WeightStart(layer)], biases.data());
    const Activation activation = network.ActivationOf(layer);
    if (start == Start::kGlorot) {
      // Glorot and Bengio (2010).
      const double bound = std::sqrt(6.0 / (network.Inputs(layer) + network.Units(layer)));
      FillUniform(weights, -bound, bound, random);
    } else if (start == Start::kUniform) {
      // As in the plow force paper (Adisusilo et al.).
      FillUniform(weights, 0, 1, random);
      std::ranges::fill(biases, 0.5);
    } else if (Saturates(activation)) {
      NguyenWidrow(layer == 0 ? inputs : InputsOf(network, layer),
                   activation == Activation::kTanh ? 2 : 4, weights, biases, random);
    } else {
      FillUniform(weights, -1, 1, random);
      FillUniform(biases, -1, 1, random);
    }
  }
  return parameters;
}

}  // namespace furrow
