#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/learn/simd/adam.h"
#include "engine/learn/simd/elementwise.h"
#include "engine/learn/simd/small_products.h"
#include "engine/stats/random.h"
#include "tests/support/instruction_sets.h"

namespace furrow {
namespace {

class SequenceKernelTest : public InstructionSetTest {
 protected:
  template <typename T>
  static std::vector<T> Drawn(size_t count, uint64_t seed, double limit = 1) {
    Random random(seed);
    std::vector<T> numbers(count);
    for (T& number : numbers) number = static_cast<T>(random.Uniform(-limit, limit));
    return numbers;
  }

  enum Start { kZeros, kBias, kItself };

  // Whether it has the very bits of a plain loop, and leaves alone the number below each column.
  template <typename T>
  static bool MultipliesInOrder(int rows, int depth, int columns, bool transposed, Start start) {
    const std::vector<T> left = Drawn<T>(1L * rows * depth, 1);
    const std::vector<T> right = Drawn<T>(1L * depth * columns, 2);
    const std::vector<T> bias = Drawn<T>(rows, 3);
    std::vector<T> result = Drawn<T>((rows + 1L) * columns, 4);
    std::vector<T> expected = result;
    const auto a = transposed ? simd::ByColumns(left.data(), depth, rows).Transposed()
                              : simd::ByColumns(left.data(), rows, depth);
    const auto b = simd::ByColumns(right.data(), depth, columns);
    for (int j = 0; j < columns; ++j) {
      for (int i = 0; i < rows; ++i) {
        T& sum = expected[j * (rows + 1) + i];
        if (start != kItself) sum = start == kBias ? bias[i] : 0;
        for (int k = 0; k < depth; ++k) {
          sum = Fuses() ? std::fma(a(i, k), b(k, j), sum) : sum + a(i, k) * b(k, j);
        }
      }
    }
    const T* const starts[] = {nullptr, bias.data(), result.data()};
    simd::SmallProduct<T>{a,
                          b,
                          {result.data(), rows, columns, 1, rows + 1},
                          starts[start],
                          start == kItself ? rows + 1 : 0}
        .Run();
    return result == expected;
  }

  template <typename T>
  static void ExpectAdamFollowsItsEquations(double tolerance) {
    constexpr size_t kSize = 19;
    simd::Adam<T> adam(kSize);
    std::vector<T> gradient(kSize, 2);
    std::vector<T> weights(kSize, 1);

    adam.Step(gradient, 0.1, weights);
    const double first = 1 - 0.1 * 2 / (2 + 1e-8);
    for (const T weight : weights) EXPECT_NEAR(weight, first, tolerance);
    EXPECT_THAT(gradient, testing::Each(0));

    std::ranges::fill(gradient, -5);
    adam.Step(gradient, 0.3, weights);
    const double mean = (0.9 * 2 - 5) / 1.9;
    const double square = (0.999 * 4 + 25) / 1.999;
    const double second = first - 0.3 * mean / (std::sqrt(square) + 1e-8);
    for (const T weight : weights) EXPECT_NEAR(weight, second, tolerance);
  }

  // The number below each column must stay as it is.
  template <typename T>
  static void ExpectSoftmax(int rows, int columns, double tolerance) {
    const std::vector<T> scores = Drawn<T>((rows + 1L) * columns, 1, /*limit=*/9);
    std::vector<T> shares = scores;
    simd::Softmax(0.5, simd::Strided<T>{shares.data(), rows, columns, 1, rows + 1});
    for (int first = 0; first < std::ssize(scores); first += rows + 1) {
      double sum = 0;
      for (int i = first; i < first + rows; ++i) sum += std::exp(0.5 * scores[i]);
      for (int i = first; i < first + rows; ++i) {
        ASSERT_NEAR(shares[i], std::exp(0.5 * scores[i]) / sum, tolerance * shares[i]);
      }
      ASSERT_EQ(shares[first + rows], scores[first + rows]);
    }
  }

  template <typename T>
  static void ExpectSlopesFollowTheLarger() {
    constexpr size_t kCount = 37;
    const std::vector<T> a = Drawn<T>(kCount, 1);
    const std::vector<T> b = Drawn<T>(kCount, 2);
    const std::vector<T> slopes = Drawn<T>(kCount, 3);
    for (const T* const other : {b.data(), static_cast<const T*>(nullptr)}) {
      std::vector<T> larger(kCount);
      std::vector<T> of_a(kCount, 1);
      std::vector<T> of_b(kCount, 2);
      simd::SetLarger(kCount, a.data(), other, larger.data());
      simd::RouteSlopes(kCount, slopes.data(), a.data(), other, of_a.data(), of_b.data());
      for (size_t i = 0; i < kCount; ++i) {
        EXPECT_EQ(larger[i], std::max(a[i], other ? other[i] : 0));
        EXPECT_EQ(of_a[i], larger[i] == a[i] ? 1 + slopes[i] : 1);
        EXPECT_EQ(of_b[i], larger[i] == a[i] ? 2 : 2 + slopes[i]);
      }
    }
  }

  // A power of two rounds nothing, so it does not matter whether this test's own sums are fused.
  template <typename T>
  static bool AddsScaled(int rows, int columns, int gap) {
    const std::vector<T> terms = Drawn<T>(1L * rows * columns, 1);
    std::vector<T> sums = Drawn<T>(1L * (rows + gap) * columns, 2);
    std::vector<T> expected = sums;
    for (int i = 0; i < rows * columns; ++i) expected[i + i / rows * gap] += terms[i] / 4;
    simd::AddScaled(0.25, simd::ByColumns(terms.data(), rows, columns),
                    simd::Strided<T>{sums.data(), rows, columns, 1, rows + gap});
    return sums == expected;
  }
};

INSTANTIATE_TEST_SUITE_P(Targets, SequenceKernelTest, testing::ValuesIn(InstructionSets()),
                         InstructionSetTest::Name);

TEST_P(SequenceKernelTest, SumsAProductsTermsInOrderAtEveryShape) {
  const int shapes[][3] = {{1, 1, 1},     {3, 0, 2},    {7, 64, 7},    {140, 5, 1}, {32, 6, 2},
                           {33, 3, 3},    {16, 2, 4},   {19, 4, 11},   {37, 7, 29}, {35, 258, 2},
                           {32, 257, 25}, {64, 19, 26}, {85, 130, 17}, {5, 9, 19}};
  for (const auto& [rows, depth, columns] : shapes) {
    for (const bool transposed : {false, true}) {
      for (const Start start : {kZeros, kBias, kItself}) {
        SCOPED_TRACE(testing::PrintToString(std::tuple(rows, depth, columns, transposed, start)));
        EXPECT_TRUE(MultipliesInOrder<float>(rows, depth, columns, transposed, start));
        EXPECT_TRUE(MultipliesInOrder<double>(rows, depth, columns, transposed, start));
      }
    }
  }
}

TEST_P(SequenceKernelTest, AdamFollowsItsEquations) {
  ExpectAdamFollowsItsEquations<float>(3e-7);
  ExpectAdamFollowsItsEquations<double>(1e-14);
}

TEST_P(SequenceKernelTest, SoftmaxAgreesWithTheLibraryAtEveryShape) {
  for (const int rows : {1, 2, 7, 16, 37}) {
    for (const int columns : {1, 16, 21}) {
      SCOPED_TRACE(testing::PrintToString(std::pair(rows, columns)));
      ExpectSoftmax<float>(rows, columns, 2e-6);
      ExpectSoftmax<double>(rows, columns, 1e-14);
    }
  }
}

TEST_P(SequenceKernelTest, SoftmaxTakesHugeScoresAndKeepsNanToItsColumn) {
  std::vector<float> scores = {1e30F, -1e30F, 1, NAN, 500, 500};

  simd::Softmax(1, simd::ByColumns(scores.data(), 2, 3));

  EXPECT_THAT(scores, testing::ElementsAre(1, 0, testing::IsNan(), testing::IsNan(), 0.5, 0.5));
}

TEST_P(SequenceKernelTest, SlopesFollowTheLargerOfEachTwo) {
  ExpectSlopesFollowTheLarger<float>();
  ExpectSlopesFollowTheLarger<double>();
}

TEST_P(SequenceKernelTest, AReluKeepsNanSoThatDivergenceShows) {
  std::vector<float> values(19, NAN);

  simd::SetLarger(values.size(), values.data(), nullptr, values.data());

  EXPECT_THAT(values, testing::Each(testing::IsNan()));
}

TEST_P(SequenceKernelTest, AddsAScaledMatrixWithOrWithoutGaps) {
  for (const int gap : {0, 2}) {
    EXPECT_TRUE(AddsScaled<float>(19, 3, gap));
    EXPECT_TRUE(AddsScaled<double>(19, 3, gap));
  }
}

TEST_P(SequenceKernelTest, TanhInFloatAgreesWithTheLibrary) {
  const std::vector<float> x = Drawn<float>(403, 1, /*limit=*/12);
  std::vector<float> tanh = x;

  simd::TanhOfEach(tanh);

  for (size_t i = 0; i < x.size(); ++i) EXPECT_NEAR(tanh[i], std::tanh(1.0 * x[i]), 5e-7) << x[i];
}

}  // namespace
}  // namespace furrow
