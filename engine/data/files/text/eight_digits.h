#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace furrow {

// WriteEightDigits may use this many bytes, though the number takes fewer.
inline constexpr size_t kEightDigitsRoom = 24;

// The digits of a number below 1e8, one in each byte, the first in the lowest. Each step halves
// all the groups at once; its multiplier divides exactly over the range of a group.
inline uint64_t DigitBytes(uint32_t number) {
  static_assert(std::endian::native == std::endian::little);
  const uint64_t fours = number / 10'000 | uint64_t{number % 10'000} << 32;
  const uint64_t hundreds = (fours * 10'486 >> 20) & 0x7F'0000'007F;
  const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = (twos * 103 >> 10) & 0x000F'000F'000F'000F;
  return tens | (twos - 10 * tens) << 8;
}

// Writes `digits` times 10^(exponent - 7) without trailing zeros, for exponents of -4 to 7.
inline char* WritePlainDecimal(uint32_t digits, int exponent, char* at) {
  constexpr uint64_t kZeros = 0x3030'3030'3030'3030;
  const uint64_t bytes = DigitBytes(digits);
  const int count = 8 - std::countl_zero(bytes) / 8;
  const uint64_t text = bytes | kZeros;
  if (exponent < 0) {
    std::memcpy(at, &kZeros, sizeof(kZeros));
    at[1] = '.';
    std::memcpy(at + 1 - exponent, &text, sizeof(text));
    return at + 1 - exponent + count;
  }
  const uint64_t fraction = text >> (8 * exponent) >> 8;
  std::memcpy(at, &text, sizeof(text));
  at[exponent + 1] = '.';
  std::memcpy(at + exponent + 2, &fraction, sizeof(fraction));
  return at + (count > exponent + 1 ? count : exponent) + 1;
}

// Writes what printf does for "%.8g", and returns its end.
//
// std::to_chars and fmt round any double exactly, at several times this cost. But a number of
// everyday size needs only one multiplication, by a power of ten that a double holds exactly. Its
// rounding cannot carry the product across a half, only onto one, and that is left to the library.
inline char* WriteEightDigits(double value, char* at) {
  static constexpr std::array kPowers = {1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1e0, 1e1,  1e2, 1e3,
                                         1e4,  1e5,  1e6,  1e7,  1e8,  1e9, 1e10, 1e11};
  const auto power = [](int exponent) { return kPowers[exponent + 5]; };
  const double size = std::abs(value);
  if (size >= 1e-4 && size < 1e8) {
    const int binary_exponent = static_cast<int>(std::bit_cast<uint64_t>(size) >> 52) - 1023;
    const int least = binary_exponent * 1233 >> 12;  // 1233 / 4096 is about log10(2)
    const int exponent = least + static_cast<int>(size >= power(least + 1));
    const double scaled = size * power(7 - exponent);
    const auto halves = static_cast<uint32_t>(2 * scaled);
    const uint32_t digits = (halves + 1) / 2;
    const bool on_a_half = scaled + 0.5 == digits;
    if (!on_a_half && digits < 100'000'000) {
      *at = '-';
      return WritePlainDecimal(digits, exponent, at + static_cast<int>(value < 0));
    }
  }
  return std::to_chars(at, at + kEightDigitsRoom, value, std::chars_format::general, 8).ptr;
}

}  // namespace furrow
