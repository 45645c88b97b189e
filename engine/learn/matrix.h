#pragma once

// For this folder's .cc files only: Eigen is slow to compile.

#include <Eigen/Core>

namespace furrow {

using RowMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// tanh through exp, which Eigen vectorizes for doubles; its own tanh is scalar. Saturates cleanly.
template <typename Dense>
void ApplyTanh(Dense& values) {
  values.array() = 1 - 2 / ((2 * values.array().min(20.0)).exp() + 1);
}

}  // namespace furrow
