#include "engine/stats/metrics.h"

#include <cmath>
#include <numeric>

#include "engine/data/estimate.h"

namespace furrow {
namespace {

double SquaredError(std::span<const double> measured, std::span<const double> predicted) {
  double sum = 0;
  for (size_t i = 0; i < measured.size(); ++i) sum += std::pow(measured[i] - predicted[i], 2);
  return sum;
}

double Sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

double RootMeanSquaredError(std::span<const double> measured, std::span<const double> predicted) {
  if (measured.empty()) return kAbsent;
  return std::sqrt(SquaredError(measured, predicted) / measured.size());
}

double RSquared(std::span<const double> measured, std::span<const double> predicted) {
  if (measured.empty()) return kAbsent;
  const double mean = Sum(measured) / measured.size();
  double variation = 0;
  for (const double value : measured) variation += std::pow(value - mean, 2);
  return variation > 0 ? 1 - SquaredError(measured, predicted) / variation : kAbsent;
}

double RelativeErrorPct(std::span<const double> measured, std::span<const double> predicted) {
  double error = 0;
  for (size_t i = 0; i < measured.size(); ++i) error += std::abs(measured[i] - predicted[i]);
  const double total = Sum(measured);
  return total > 0 ? 100 * error / total : kAbsent;
}

}  // namespace furrow
