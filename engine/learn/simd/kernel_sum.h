#pragma once

#include <optional>
#include <span>

#include "engine/learn/kernel/kernel_function.h"
#include "hwy/aligned_allocator.h"

namespace furrow {

// Σ weight × k(z, point), with the points across the lanes. It stays in double: the weights of a
// Gaussian process are large and cancel, and float would lose too many digits.
struct KernelSum {
  // Without a kernel it is the polynomial (1 + z · point)^shape.
  KernelSum(std::optional<Kernel> kernel, double shape, const Points& points,
            std::span<const double> weights);

  // Adds to each of `sums` that at one row of `z`, of at most kMostRows. It is not finite where the
  // row is so far out that a distance overflows.
  void AddAt(const double* z, std::span<double> sums) const;

  // The points are read once for all the rows, as they seldom fit the first cache.
  static constexpr size_t kMostRows = 16;
  static constexpr size_t kGroup = 32;

  std::optional<Kernel> kernel;
  double shape;
  size_t width;
  size_t groups;
  // For each group of points: their weights, and then each coordinate of theirs.
  hwy::AlignedFreeUniquePtr<double[]> values;
};

}  // namespace furrow
