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

}  // namespace
}  // namespace furrow
