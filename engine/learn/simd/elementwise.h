#pragma once

#include <cstddef>
#include <span>

#include "engine/learn/simd/arrays.h"
#include "engine/learn/simd/products.h"

namespace furrow::simd {

// What a network's layers do between their products. A result depends neither on its place nor on
// the width of the vectors. Matrices have a row step of 1.

// As that of arrays.h, in float. What NaN gives depends on the processor.
void TanhOfEach(std::span<float> values);

// The larger of each two, or `a` if either is NaN. A null `b` stands for zeros.
void SetLarger(size_t count, const float* a, const float* b, float* larger);
void SetLarger(size_t count, const double* a, const double* b, double* larger);

// Of `count` entries, adds each slope to `if_above` where a > b, and else to `otherwise`. A null
// `b` stands for zeros, and a null `otherwise` drops its slopes. The two sums may be the same.
void RouteSlopes(size_t count, const float* slopes, const float* a, const float* b, float* if_above,
                 float* otherwise);
void RouteSlopes(size_t count, const double* slopes, const double* a, const double* b,
                 double* if_above, double* otherwise);

// sums += factor × terms
void AddScaled(double factor, const Strided<const float>& terms, const Strided<float>& sums);
void AddScaled(double factor, const Strided<const double>& terms, const Strided<double>& sums);

// Replaces each column with the softmax of `scale` times it.
void Softmax(double scale, const Strided<float>& scores);
void Softmax(double scale, const Strided<double>& scores);

}  // namespace furrow::simd
