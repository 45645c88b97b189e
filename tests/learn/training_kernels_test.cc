#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "engine/learn/kernel/blocked_cholesky.h"
#include "engine/learn/kernel/kernel_columns.h"
#include "engine/learn/simd/arrays.h"
#include "engine/stats/random.h"
#include "tests/support/instruction_sets.h"

namespace furrow {
namespace {

// Random entries, with a margin beside each row or column.
struct Padded {
  Padded(ptrdiff_t rows, ptrdiff_t columns, bool by_rows, uint64_t seed)
      : cells((rows + 2) * (columns + 2)),
        view{cells.data(), rows, columns, by_rows ? columns + 2 : 1, by_rows ? 1 : rows + 2} {
    Random random(seed);
    for (double& cell : cells) cell = random.Uniform(-1, 1);
  }

  std::vector<double> cells;
  simd::Result view;
};

double WorstDifference(const std::vector<double>& a, const std::vector<double>& b) {
  double worst = 0;
  for (size_t i = 0; i < a.size(); ++i)
    worst = std::isnan(a[i] - b[i]) ? HUGE_VAL : std::max(worst, std::abs(a[i] - b[i]));
  return worst;
}

class TrainingKernelTest : public InstructionSetTest {
 protected:
  enum Kind { kSet, kSubtract, kAddLower };

  // Each bit of `layouts` says whether one of the three lies by rows.
  static double ProductError(Kind kind, int rows, int columns, int depth, int layouts) {
    const Padded a(rows, depth, (layouts & 1) != 0, 1);
    const Padded b(depth, columns, (layouts & 2) != 0, 2);
    const Padded result(rows, columns, (layouts & 4) != 0, 3);
    const Padded expected(rows, columns, (layouts & 4) != 0, 3);
    const double scale = kind == kSubtract ? -1 : (kind == kSet ? 1 : 0.3);
    for (int j = 0; j < columns; ++j) {
      for (int i = kind == kAddLower ? j : 0; i < rows; ++i) {
        double& sum = expected.view(i, j);
        if (kind == kSet) sum = 0;
        for (int k = 0; k < depth; ++k) sum = std::fma(scale * a.view(i, k), b.view(k, j), sum);
      }
    }
    if (kind == kSet) simd::SetProduct(a.view, b.view, result.view);
    if (kind == kSubtract) simd::AddProduct(a.view, b.view, result.view, scale);
    if (kind == kAddLower) simd::AddLowerProduct(a.view, b.view, result.view, scale);
    return WorstDifference(result.cells, expected.cells);
  }
};

INSTANTIATE_TEST_SUITE_P(EverySet, TrainingKernelTest, testing::ValuesIn(InstructionSets()),
                         InstructionSetTest::Name);

TEST_P(TrainingKernelTest, AProductIsTheSumInOrderWhateverItsShapeAndLayout) {
  constexpr int kShapes[][3] = {{0, 3, 2},  {3, 0, 2},  {5, 3, 0},   {1, 1, 1},     {1, 30, 7},
                                {30, 1, 7}, {24, 8, 5}, {13, 14, 9}, {101, 103, 3}, {26, 10, 260}};
  for (const auto& [rows, columns, depth] : kShapes) {
    for (int layouts = 0; layouts < 8; ++layouts) {
      for (const Kind kind : {kSet, kSubtract, kAddLower}) {
        EXPECT_LE(ProductError(kind, rows, columns, depth, layouts), Fuses() ? 0 : 1e-13)
            << rows << " x " << columns << " x " << depth << ", " << layouts << ", " << kind;
      }
    }
  }
}

TEST_P(TrainingKernelTest, FunctionsOfArraysAgreeWithTheLibrary) {
  std::vector<double> x = {-HUGE_VAL, -1e300, -301, 0, 1e-20, 650};
  for (int i = -200; i <= 200; ++i) x.push_back(i * 0.173);
  std::vector<double> exp = x;
  std::vector<double> tanh = x;
  std::vector<double> logistic = x;
  simd::ExpOfEach(exp);
  simd::TanhOfEach(tanh);
  simd::LogisticOfEach(logistic);

  for (size_t i = 0; i < x.size(); ++i) {
    EXPECT_NEAR(exp[i], x[i] < -300 ? 0 : std::exp(x[i]), 1e-15 * exp[i]) << x[i];
    EXPECT_NEAR(tanh[i], std::tanh(x[i]), 1e-15) << x[i];
    EXPECT_NEAR(logistic[i], 1 / (1 + std::exp(-x[i])), 1e-15) << x[i];
  }
}

TEST_P(TrainingKernelTest, OneValueOutOfBoundsIsFoundAtAnyPlace) {
  for (size_t count = 0; count <= 40; ++count) {
    std::vector<double> values(count, count % 2 == 0 ? -1 : 2);
    EXPECT_TRUE(simd::AllWithin(values, -1, 2));
    for (double& value : values) {
      for (const double outside : {-1.001, 2.001, std::nan("")}) {
        const double inside = std::exchange(value, outside);
        EXPECT_FALSE(simd::AllWithin(values, -1, 2)) << outside << " among " << count;
        value = inside;
      }
    }
  }
}

TEST_P(TrainingKernelTest, FunctionsOfArraysKeepNanSoThatDivergenceShows) {
  for (const auto function : {simd::ExpOfEach, simd::TanhOfEach, simd::LogisticOfEach}) {
    std::vector<double> values = {std::nan("")};
    function(values);
    EXPECT_THAT(values[0], testing::IsNan());
  }
}

TEST_P(TrainingKernelTest, AColumnOfKernelsAgreesWithSingleOnes) {
  std::vector<double> squares = {0, 1e-30, 1e300};
  for (int i = 1; i < 300; ++i) squares.push_back(i * 0.07);
  std::vector<double> values(squares.size());
  std::vector<double> slopes(squares.size());
  for (int kernel = 0; kernel <= static_cast<int>(Kernel::kRationalQuadratic); ++kernel) {
    KernelsAt(static_cast<Kernel>(kernel), 1.5, squares, 0.5, values, slopes);
    for (size_t i = 0; i < squares.size(); ++i) {
      const auto [value, slope] = KernelAt(static_cast<Kernel>(kernel), 1.5, squares[i] / 2);
      EXPECT_NEAR(values[i], value, 1e-14 * value) << kernel << " at " << squares[i];
      EXPECT_NEAR(slopes[i], slope, 1e-14 * slope) << kernel << " at " << squares[i];
    }
  }
}

// Positive definite, and whole.
std::vector<double> Definite(size_t order) {
  const Padded root(order, order, false, 1);
  std::vector<double> matrix(order * order);
  simd::SetProduct(root.view, root.view.Transposed(), simd::ByColumns(matrix.data(), order, order));
  for (size_t i = 0; i < matrix.size(); i += order + 1) matrix[i] += 1;
  return matrix;
}

TEST_P(TrainingKernelTest, AFactorSolvesAndInverts) {
  for (const size_t order : {1, 2, 12, 13, 37, 125}) {
    SCOPED_TRACE(order);
    const auto square = [&](std::vector<double>& cells) {
      return simd::ByColumns(cells.data(), order, order);
    };
    std::vector<double> matrix = Definite(order);
    std::vector<double> factor = matrix;
    ASSERT_TRUE(triangles::Factor(square(factor)));
    std::vector<double> identity(order * order);
    for (size_t i = 0; i < order; ++i) square(identity)(i, i) = 1;
    std::vector<double> solved = identity;
    triangles::SolveLower(square(factor), square(solved));
    triangles::SolveUpper(square(factor), square(solved));
    std::vector<double> product(order * order);
    simd::SetProduct(square(matrix), square(solved), square(product));
    EXPECT_LT(WorstDifference(product, identity), 1e-12);

    std::vector<double> inverse = factor;
    triangles::Invert(square(inverse));
    double trace = 0;
    for (size_t j = 0; j < order; ++j) {
      trace += square(solved)(j, j);
      // Above the diagonal, nothing was written.
      for (size_t i = 0; i < j; ++i) square(solved)(i, j) = square(matrix)(i, j);
    }
    EXPECT_LT(WorstDifference(inverse, solved), 1e-12);
    EXPECT_NEAR(triangles::TraceOfInverse(square(factor)), trace, 1e-12 * trace);
  }
}

TEST_P(TrainingKernelTest, AMatrixThatIsNotDefiniteOrNotFiniteHasNoFactor) {
  constexpr size_t kOrder = 30;
  for (const double fault : {-1e3, HUGE_VAL, std::nan("")}) {
    for (const size_t place : {size_t{0}, kOrder - 1, kOrder * kOrder - 1}) {
      std::vector<double> matrix = Definite(kOrder);
      matrix[place] = fault;
      EXPECT_FALSE(triangles::Factor(simd::ByColumns(matrix.data(), kOrder, kOrder)));
    }
  }
}

}  // namespace
}  // namespace furrow
