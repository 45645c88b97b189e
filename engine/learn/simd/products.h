#pragma once

#include <cstddef>

namespace furrow::simd {

// Matrix products in double, on the widest vectors that the processor has. Each entry gains its
// terms one by one, in order, so it depends neither on the width nor on the other rows and columns:
// every processor with fused multiply-add gives the same bits. A thread's first call allocates
// 200 KB, and later ones nothing.

// Entry (i, j) is data[i × row_step + j × column_step]. Owns nothing.
template <typename Number>
struct Strided {
  Number* data;
  ptrdiff_t rows;
  ptrdiff_t columns;
  ptrdiff_t row_step;
  ptrdiff_t column_step;

  Number& operator()(ptrdiff_t i, ptrdiff_t j) const {
    return data[i * row_step + j * column_step];
  }
  Strided Transposed() const { return {data, columns, rows, column_step, row_step}; }
  Strided Block(ptrdiff_t i, ptrdiff_t j, ptrdiff_t height, ptrdiff_t width) const {
    return {data + i * row_step + j * column_step, height, width, row_step, column_step};
  }
  // NOLINTNEXTLINE(google-explicit-constructor): as a pointer converts
  operator Strided<const Number>() const { return {data, rows, columns, row_step, column_step}; }
};

template <typename Number>
Strided(Number*, ptrdiff_t, ptrdiff_t, ptrdiff_t, ptrdiff_t) -> Strided<Number>;

using Factor = Strided<const double>;
using Result = Strided<double>;

template <typename Number>
Strided<Number> ByColumns(Number* data, size_t rows, size_t columns) {
  const auto height = static_cast<ptrdiff_t>(rows);
  return {data, height, static_cast<ptrdiff_t>(columns), 1, height};
}

// Of an Eigen matrix, vector, map or block.
template <typename Dense>
auto View(Dense&& dense) {
  return Strided{dense.data(), dense.rows(), dense.cols(), dense.rowStride(), dense.colStride()};
}

// The result must not overlap a factor. Any steps work; it is fastest if the result and `a` both
// have a row step of 1, or the result and `b` a column step of 1.

// result = a b
void SetProduct(const Factor& a, const Factor& b, const Result& result);

// result += scale × a b
void AddProduct(const Factor& a, const Factor& b, const Result& result, double scale = 1);

// The same on and below the diagonal, in half the time. The rest is left as it is.
void AddLowerProduct(const Factor& a, const Factor& b, const Result& result, double scale = 1);

}  // namespace furrow::simd
