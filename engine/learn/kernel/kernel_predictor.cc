#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "absl/container/fixed_array.h"
#include "engine/data/status_macros.h"
#include "engine/learn/kernel/kernel_function.h"
#include "engine/learn/predictor.h"
#include "engine/learn/scaler.h"
#include "engine/learn/simd/kernel_sum.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

using Stored = artifact::KernelExpansion;

class KernelPredictor : public Predictor {
 public:
  KernelPredictor(const Stored& stored, Scaler scaler)
      : scaler_(std::move(scaler)),
        output_(stored.output()),
        kernel_(stored.kernel()),
        shape_(stored.shape()),
        bias_(stored.bias()),
        lengths_(stored.lengths().begin(), stored.lengths().end()),
        points_(Points{lengths_.size(), {stored.points().begin(), stored.points().end()}}.Over(
            lengths_)),
        weights_(stored.weights().begin(), stored.weights().end()),
        linear_(stored.linear().begin(), stored.linear().end()),
        quadratic_(stored.quadratic().begin(), stored.quadratic().end()) {}

  void AddTo(std::span<const double> features, std::span<double> sums) const override {
    absl::FixedArray<double, 512> z(scaler_.width());
    double sum = Trend(features, z.data());
    for (size_t i = 0; i < weights_.size(); ++i) sum += weights_[i] * Between(z, points_[i]);
    sums[output_] += bias_ + sum;
  }

  std::unique_ptr<Predictor> Tuned() const override { return std::make_unique<InVectors>(*this); }

 private:
  class InVectors : public Predictor {
   public:
    explicit InVectors(const KernelPredictor& plain)
        : plain_(plain),
          sum_(plain.kernel_ == Stored::KERNEL_POLYNOMIAL
                   ? std::nullopt
                   : std::optional(static_cast<Kernel>(plain.kernel_)),
               plain.shape_, plain.points_, plain.weights_) {}

    void AddTo(std::span<const double> features, std::span<double> sums) const override {
      AddToRows(1, features, sums);
    }

    void AddToRows(size_t rows, std::span<const double> features,
                   std::span<double> sums) const override {
      const size_t width = features.size() / rows;
      const size_t outputs = sums.size() / rows;
      absl::FixedArray<double, 512> z(std::min(rows, KernelSum::kMostRows) * sum_.width);
      std::array<double, KernelSum::kMostRows> own{};
      for (size_t first = 0; first < rows; first += own.size()) {
        const size_t count = std::min(own.size(), rows - first);
        for (size_t i = 0; i < count; ++i) {
          own[i] = plain_.Trend(features.subspan((first + i) * width, width), &z[i * sum_.width]);
        }
        sum_.AddAt(z.data(), std::span(own).first(count));
        for (size_t i = 0; i < count; ++i) {
          sums[(first + i) * outputs + plain_.output_] += plain_.bias_ + own[i];
        }
      }
    }

   private:
    const KernelPredictor& plain_;
    KernelSum sum_;
  };

  // The linear and quadratic terms. Sets `z` to the row's place among the points.
  double Trend(std::span<const double> features, double* z) const {
    scaler_.Apply(features, z);
    double sum = 0;
    for (size_t k = 0; k < linear_.size(); ++k) sum += linear_[k] * z[k];
    for (size_t k = 0; k < quadratic_.size(); ++k) sum += quadratic_[k] * z[k] * z[k];
    for (size_t k = 0; k < lengths_.size(); ++k) z[k] /= lengths_[k];
    return sum;
  }

  double Between(std::span<const double> z, std::span<const double> point) const {
    if (kernel_ == Stored::KERNEL_POLYNOMIAL)
      return std::pow(std::inner_product(z.begin(), z.end(), point.begin(), 1.0), shape_);
    return KernelAt(static_cast<Kernel>(kernel_), shape_, SquaredDistance(z, point)).value;
  }

  Scaler scaler_;
  size_t output_;
  Stored::Kernel kernel_;
  double shape_;
  double bias_;
  std::vector<double> lengths_;
  Points points_;  // in lengths
  std::vector<double> weights_;
  std::vector<double> linear_;
  std::vector<double> quadratic_;
};

bool HasValidShape(const Stored& stored) {
  constexpr double kHighestDegree = 10;
  const double shape = stored.shape();
  if (stored.kernel() == Stored::KERNEL_POLYNOMIAL)
    return shape >= 1 && shape <= kHighestDegree && shape == std::floor(shape);
  return std::isfinite(shape) &&
         (stored.kernel() != Stored::KERNEL_RATIONAL_QUADRATIC || shape > 0);
}

bool HoldsTogether(const Stored& stored, size_t width, size_t outputs) {
  const auto finite = [](const auto& values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
  };
  const auto fits = [&](const auto& terms) {
    return finite(terms) && (terms.empty() || std::cmp_equal(terms.size(), width));
  };
  return width > 0 && stored.output() < outputs && Stored::Kernel_IsValid(stored.kernel()) &&
         HasValidShape(stored) && std::cmp_equal(stored.lengths_size(), width) &&
         std::cmp_equal(stored.points_size(), width * stored.weights_size()) &&
         std::ranges::all_of(
             stored.lengths(), [](double l) { return std::isnormal(l) && l > 0; }) &&
         finite(stored.points()) && finite(stored.weights()) && std::isfinite(stored.bias()) &&
         fits(stored.linear()) && fits(stored.quadratic());
}

}  // namespace

absl::StatusOr<std::unique_ptr<Predictor>> LoadKernel(const artifact::Predictor& stored,
                                                      Shape shape) {
  ASSIGN_OR_RETURN(Scaler scaler, Scaler::Load(stored.scaler(), shape.features));
  if (!HoldsTogether(stored.kernel(), scaler.width(), shape.outputs))
    return absl::DataLossError("a kernel expansion does not hold together");
  return std::make_unique<KernelPredictor>(stored.kernel(), std::move(scaler));
}

}  // namespace furrow
