#include <numeric>

#include "engine/stats/conformal.h"
#include "engine/stats/metrics.h"
#include "engine/stats/shrinkage.h"
#include "tests/support/matchers.h"

namespace furrow {
namespace {

TEST(MetricsTest, MatchHandArithmetic) {
  const std::vector<double> measured = {1, 2, 3, 6};
  const std::vector<double> predicted = {2, 2, 3, 3};

  EXPECT_DOUBLE_EQ(RootMeanSquaredError(measured, predicted), std::sqrt(2.5));
  EXPECT_DOUBLE_EQ(RSquared(measured, predicted), 1 - 10.0 / 14);
  EXPECT_DOUBLE_EQ(RelativeErrorPct(measured, predicted), 100.0 / 3);
}

TEST(MetricsTest, AreAbsentWhereUndefined) {
  const std::vector<double> zeros = {0, 0};

  EXPECT_THAT(RootMeanSquaredError({}, {}), testing::IsNan());
  EXPECT_THAT(RSquared(zeros, zeros), testing::IsNan());
  EXPECT_THAT(RelativeErrorPct(zeros, zeros), testing::IsNan());
}

std::vector<double> OneTo(size_t count) {
  std::vector<double> errors(count);
  std::iota(errors.rbegin(), errors.rend(), 1);
  return errors;
}

TEST(ConformalTest, TakesTheRankThatGuaranteesCoverage) {
  EXPECT_EQ(ConformalHalfWidth(OneTo(8)), std::nullopt);
  EXPECT_EQ(ConformalHalfWidth(OneTo(9)), 9);
  EXPECT_EQ(ConformalHalfWidth(OneTo(19)), 18);
  EXPECT_EQ(ConformalHalfWidth(OneTo(100)), 91);
}

TEST(ConformalTest, GroupsThatDifferWidenTheInterval) {
  const std::vector<double> rising = OneTo(100);
  std::vector<double> mixed(100);
  for (size_t i = 0; i < 100; ++i) mixed[i] = rising[i % 25 * 4 + i / 25];
  const auto quarters = [](std::span<const double> all) {
    return std::vector{all.subspan(0, 25), all.subspan(25, 25), all.subspan(50, 25),
                       all.subspan(75, 25)};
  };

  EXPECT_EQ(GroupedHalfWidth(quarters(mixed)), 91);
  // One group holds all nine misses, so the hundred errors count as about ten.
  EXPECT_EQ(GroupedHalfWidth(quarters(rising)), 99);
}

TEST(ShrinkageTest, AMeanCountsForMoreWithMoreRowsAndLessNoise) {
  // The noise variance is (2 + 2 × 1) / (1 + 2), so the mean of 2 is weighed by 2 / (2 + 4/3).
  EXPECT_DOUBLE_EQ(ShrunkMean(std::vector{1.0, 3.0}, {.effect = 1, .noise = 1}), 1.2);
  EXPECT_NEAR(ShrunkMean(std::vector(100, 2.0), {.effect = 1, .noise = 1}), 2, 0.001);
  EXPECT_EQ(ShrunkMean({}, {.effect = 1, .noise = 1}), 0);
}

TEST(ShrinkageTest, OnlyAnEstimateThatChanceCouldExplainIsShrunkHard) {
  const TailedPrior prior = {.usual = 0.05, .rare = 0.5, .rare_share = 0.05};

  EXPECT_LT(Shrunk(0.1, /*variance=*/0.01, prior), 0.025);
  EXPECT_NEAR(Shrunk(-1, /*variance=*/0.01, prior), -0.25 / 0.26, 1e-9);
}

TEST(ShrinkageTest, AFitThatMovesNoMoreThanNoiseWouldIsDropped) {
  EXPECT_EQ(SteinShare(/*squared_shift=*/2, /*noise_variance=*/1, /*parameters=*/3), 0);
  EXPECT_DOUBLE_EQ(SteinShare(12, 1, 3), 0.75);
}

TEST(MetricsTest, CorrelationSkipsAbsentPairsAndSurvivesALargeMean) {
  EXPECT_NEAR(
      Correlation(std::vector{1e9 + 1, 1e9 + 2, 1e9 + 3, 5.0}, std::vector<double>{1, 3, 2, NAN}),
      0.5, 1e-6);
}

}  // namespace
}  // namespace furrow
