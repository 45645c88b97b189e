#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace furrow {

// What a learner fits: rows of features with their targets. NaN marks a missing feature, or a
// target that was not measured on that row. Learners view the arrays as Eigen matrices.
struct TrainingSet {
  std::vector<std::string> features;
  std::vector<std::string> outputs;
  std::vector<double> x;  // row after row
  std::vector<double> y;
  // For each row, or empty. A learner that holds rows out keeps those of one group together.
  std::vector<uint32_t> groups;

  size_t size() const { return y.size() / outputs.size(); }

  void Add(std::span<const double> row_features, std::span<const double> row_targets) {
    x.insert(x.end(), row_features.begin(), row_features.end());
    y.insert(y.end(), row_targets.begin(), row_targets.end());
  }

  void Add(std::span<const double> row_features, double target) { Add(row_features, {&target, 1}); }

  std::span<const double> FeaturesOf(size_t row) const {
    return std::span(x).subspan(row * features.size(), features.size());
  }

  double Target(size_t row, size_t output) const { return y[row * outputs.size() + output]; }

  // Whether every output was measured on some row.
  bool HasEveryOutput() const {
    for (size_t output = 0; output < outputs.size(); ++output) {
      size_t row = 0;
      while (row < size() && std::isnan(Target(row, output))) ++row;
      if (row == size()) return false;
    }
    return true;
  }
};

}  // namespace furrow
