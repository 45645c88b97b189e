#pragma once

#include <span>

namespace furrow {

// Each takes measured and predicted values of one length, and gives kAbsent where the metric is
// undefined.

double RootMeanSquaredError(std::span<const double> measured, std::span<const double> predicted);

// 1 - squared error / variance of the measured values. Negative if worse than their mean.
double RSquared(std::span<const double> measured, std::span<const double> predicted);

// The sum of absolute errors over the sum of measured values, in percent. Unlike a mean of
// percentages it weighs a long job more than a short one.
double RelativeErrorPct(std::span<const double> measured, std::span<const double> predicted);

// Pearson's, over the pairs in which neither value is absent.
double Correlation(std::span<const double> first, std::span<const double> second);

}  // namespace furrow
