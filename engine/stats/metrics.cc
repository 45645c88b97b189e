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

double Correlation(std::span<const double> first, std::span<const double> second) {
  // Welford's update, as coordinates and times have means far larger than their spread.
  double count = 0;
  double mean_x = 0;
  double mean_y = 0;
  double xx = 0;
  double yy = 0;
  double xy = 0;
  for (size_t i = 0; i < first.size(); ++i) {
    if (std::isnan(first[i]) || std::isnan(second[i])) continue;
    const double dx = first[i] - mean_x;
    const double dy = second[i] - mean_y;
    mean_x += dx / ++count;
    mean_y += dy / count;
    xx += dx * (first[i] - mean_x);
    yy += dy * (second[i] - mean_y);
    xy += dx * (second[i] - mean_y);
  }
  return xx > 0 && yy > 0 ? xy / std::sqrt(xx * yy) : kAbsent;
}

}  // namespace furrow
