#pragma once

#include <cstdint>
#include <span>

namespace furrow::simd {

// The one that the kernels of this folder run on, as Highway's constant, such as HWY_NEON.
int64_t InstructionSet();

// NaN is not within any bounds.
bool AllWithin(std::span<const double> values, double low, double high);

// Each of the rest replaces every value with a function of it, to a few units in the last place.
// NaN stays NaN. A result depends on no other value, and is the same on every processor with fused
// multiply-add.

// For x up to 700. Below -300 it is 0, which keeps later products clear of slow denormal numbers.
void ExpOfEach(std::span<double> values);

void TanhOfEach(std::span<double> values);

// It stops falling at x = -40, for the same reason.
void LogisticOfEach(std::span<double> values);

}  // namespace furrow::simd
