#include <numeric>

#include "engine/stats/conformal.h"
#include "engine/stats/metrics.h"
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

}  // namespace
}  // namespace furrow
