#pragma once

#include <span>

namespace furrow::simd {

// The numbers that were meant: each float's shortest decimal, as a double. As a float, 2.65 is
// 2.6500001, and so past a limit of 2.65. The spans have one size.
void WidenToDecimals(std::span<const float> floats, std::span<double> decimals);

}  // namespace furrow::simd
