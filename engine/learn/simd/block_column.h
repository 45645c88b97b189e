#pragma once

#include <array>
#include <cstddef>

namespace furrow {

// A few dozen columns of so many rows stay in the first cache.
inline constexpr size_t kBlockColumnRows = 64;

// One feature or output, for a block of rows. The cells after its last row mean nothing.
struct alignas(64) BlockColumn : std::array<double, kBlockColumnRows> {};

}  // namespace furrow
