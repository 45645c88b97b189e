#include "engine/learn/simd/decimals.h"

#include <gmock/gmock.h>

#include <bit>
#include <charconv>
#include <random>

#include "tests/support/instruction_sets.h"

namespace furrow {
namespace {

void ExpectShortestDecimals(const std::vector<float>& floats) {
  std::vector<double> expected(floats.size());
  for (size_t i = 0; i < floats.size(); ++i) {
    std::array<char, 32> text{};
    std::from_chars(text.data(), std::to_chars(text.begin(), text.end(), floats[i]).ptr,
                    expected[i]);
  }
  OnEachInstructionSet([&] {
    std::vector<double> decimals(floats.size());
    simd::WidenToDecimals(floats, decimals);
    for (size_t i = 0; i < floats.size(); ++i) {
      const bool same =
          std::bit_cast<uint64_t>(decimals[i]) == std::bit_cast<uint64_t>(expected[i]);
      ASSERT_TRUE(std::isnan(floats[i]) ? std::isnan(decimals[i]) : same)
          << std::hexfloat << floats[i] << " became " << decimals[i];
    }
  });
}

TEST(DecimalsTest, AgreeWithTheStandardLibraryAtEverySize) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (int exponent = -30; exponent <= 30; ++exponent) {
    const float power = std::ldexp(1.0F, exponent);
    // Below a power of two, floats lie closer together.
    std::vector<float> floats = {power, -power, std::nextafter(2 * power, 0.0F)};
    std::uniform_real_distribution<float> within(power, 2 * power);
    for (int i = 0; i < 1000; ++i) floats.push_back(i % 2 == 0 ? within(random) : -within(random));
    ExpectShortestDecimals(floats);
  }
}

TEST(DecimalsTest, KeepZerosAndWhatIsNoNumberAloneOrAmongOthers) {
  const std::vector<float> odd = {0.0F, -0.0F, NAN, INFINITY, -INFINITY, 1e-45F, 3e38F, 2.65F};
  ExpectShortestDecimals(odd);
  for (const float one : odd) ExpectShortestDecimals({one});
  ExpectShortestDecimals({});
}

}  // namespace
}  // namespace furrow
