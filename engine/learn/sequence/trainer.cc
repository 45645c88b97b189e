#include "engine/learn/sequence/trainer.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/data/status_macros.h"
#include "engine/learn/optimize/trainer.h"
#include "engine/learn/sequence/pass.h"
#include "engine/learn/sequence/weights.h"
#include "engine/learn/simd/adam.h"

namespace furrow::sequence {
namespace {

// A batch goes through in slices, whose gradients add up. That bounds the memory, and the time
// between two reports, whatever the batch and the network.
size_t SliceRows(const Graph& graph) {
  constexpr Index kMostRows = 64;
  constexpr Index kMostValues = 1'000'000;
  constexpr Index kMostMultiplications = 100'000'000;
  return std::clamp<Index>(
      std::min(kMostValues / graph.value_count(), kMostMultiplications / graph.multiplications()),
      1, kMostRows);
}

absl::Status Diverged() {
  return absl::InvalidArgumentError(
      "the network diverged; lower its learning_rate, or scale its inputs");
}

class EpochLoop {
 public:
  EpochLoop(const Graph& graph, const TrainingSet& set, const Scaler& scaler,
            const Schedule& schedule, const FitControl& control)
      : graph_(graph),
        set_(set),
        scaler_(scaler),
        schedule_(schedule),
        control_(control),
        random_(control.seed),
        weights_(graph.weight_count()),
        gradient_(graph.weight_count()),
        pass_(graph, weights_) {
    std::ranges::copy(StartingWeights(graph, random_), weights_.data());
    for (size_t output = 0; output < set.outputs.size(); ++output) {
      spreads_.push_back(ColumnSpread(set.y, set.outputs.size(), output));
    }
    for (size_t row = 0; row < set.size(); ++row) {
      if (Measured({&row, 1}) > 0) order_.push_back(row);
    }
  }

  absl::StatusOr<Trained> Run() {
    RETURN_IF_ERROR(RunEpochs(schedule_.epochs, 0));
    RETURN_IF_ERROR(RunEpochs(schedule_.prune_epochs, schedule_.prune));
    // The running loss was taken under dropout, and while the weights moved.
    ASSIGN_OR_RETURN(const double error, Visit(order_, /*learn=*/false));
    const double loss = error / Measured(order_);
    if (loss > kDivergedLoss) return Diverged();
    RETURN_IF_ERROR(control_.Report(1, loss));
    return Trained{InTargetUnits(), pruned_};
  }

 private:
  // The learning rate falls to zero along a cosine (Loshchilov and Hutter 2017).
  absl::Status RunEpochs(int epochs, double prune) {
    simd::Adam<float> adam(weights_.size());
    for (int epoch = 0; epoch < epochs; ++epoch) {
      if (prune > 0) Prune(prune, epoch, epochs);
      random_.Shuffle(order_);
      double epoch_error = 0;
      for (size_t first = 0; first < order_.size(); first += schedule_.batch) {
        const auto batch = Part(order_, first, schedule_.batch);
        ASSIGN_OR_RETURN(const double error, Visit(batch, /*learn=*/true));
        epoch_error += error;
        const double done = (epoch + static_cast<double>(first) / order_.size()) / epochs;
        const double rate = schedule_.learning_rate * (1 + std::cos(std::numbers::pi * done)) / 2;
        adam.Step(gradient_, rate, weights_);
        ZeroPruned();
      }
      // A ReLU can hide a weight that is not a number from the loss, and Prune could not rank it.
      if (!std::isfinite(std::reduce(weights_.begin(), weights_.end()))) return Diverged();
      loss_ = epoch_error / Measured(order_);
    }
    return absl::OkStatus();
  }

  // Reaches `share` along a cubic in the first half of the epochs (Zhu and Gupta 2018). The second
  // half tunes what is left.
  void Prune(double share, int epoch, int epochs) {
    const int rounds = (epochs + 1) / 2;
    if (epoch >= rounds) return;
    const double to_come = 1 - (epoch + 1.0) / rounds;
    pruned_ = SmallestWeights(graph_, weights_, share * (1 - std::pow(to_come, 3)));
    ZeroPruned();
  }

  void ZeroPruned() {
    for (const Index place : pruned_) weights_[place] = 0;
  }

  // The sum of the squared errors of `rows`. To learn is to add the gradient of their mean.
  absl::StatusOr<double> Visit(std::span<const size_t> rows, bool learn) {
    const double factor = 1 / Measured(rows);
    const size_t slice_rows = SliceRows(graph_);
    const double visits = (schedule_.epochs + schedule_.prune_epochs + 1.0) * order_.size();
    double error = 0;
    for (size_t first = 0; first < rows.size(); first += slice_rows) {
      const auto slice = Part(rows, first, slice_rows);
      Load(slice);
      pass_.Forward(inputs_, learn ? &random_ : nullptr);
      error += pass_.SquaredError(targets_);
      if (learn) pass_.Backward(targets_, factor, gradient_);
      if (!std::isfinite(error)) return Diverged();
      visited_ += slice.size();
      RETURN_IF_ERROR(control_.Report(visited_ / visits, loss_));
    }
    return error;
  }

  // Centers and scales in double, so that columns far from zero keep their digits.
  void Load(std::span<const size_t> rows) {
    std::vector<double> scaled(scaler_.width());
    inputs_.clear();
    targets_.clear();
    for (const size_t row : rows) {
      scaler_.Apply(set_.FeaturesOf(row), scaled.data());
      inputs_.insert(inputs_.end(), scaled.begin(), scaled.end());
      for (size_t output = 0; output < spreads_.size(); ++output) {
        const Spread& spread = spreads_[output];
        targets_.push_back(static_cast<float>((set_.Target(row, output) - spread.mean) /
                                              (spread.deviation > 0 ? spread.deviation : 1)));
      }
    }
  }

  // How many targets these rows have.
  double Measured(std::span<const size_t> rows) const {
    double count = 0;
    for (const size_t row : rows) {
      for (size_t output = 0; output < spreads_.size(); ++output) {
        if (!std::isnan(set_.Target(row, output))) ++count;
      }
    }
    return count;
  }

  // Folds the targets' scale into the output layer, which makes a constant target exact.
  std::vector<double> InTargetUnits() const {
    std::vector<double> weights(weights_.begin(), weights_.end());
    const Index outputs = std::ssize(spreads_);
    const Index kernel = graph_.tensors().rbegin()[1].offset;
    const Index bias = graph_.tensors().back().offset;
    for (Index place = kernel; place < std::ssize(weights); ++place) {
      const Spread& spread = spreads_[(place - kernel) % outputs];
      weights[place] = weights[place] * spread.deviation + (place >= bias ? spread.mean : 0);
    }
    return weights;
  }

  static std::span<const size_t> Part(std::span<const size_t> rows, size_t first, size_t most) {
    return rows.subspan(first, std::min(most, rows.size() - first));
  }

  const Graph& graph_;
  const TrainingSet& set_;
  const Scaler& scaler_;
  const Schedule& schedule_;
  const FitControl& control_;
  Random random_;
  Aligned<float> weights_;
  Aligned<float> gradient_;
  Pass<float> pass_;
  std::vector<Spread> spreads_;
  std::vector<size_t> order_;  // of the rows that have a target
  std::vector<Index> pruned_;
  std::vector<float> inputs_;
  std::vector<float> targets_;
  double visited_ = 0;
  double loss_ = kAbsent;  // of the last whole epoch
};

}  // namespace

absl::StatusOr<Trained> Train(const Graph& graph, const TrainingSet& set, const Scaler& scaler,
                              const Schedule& schedule, const FitControl& control) {
  return EpochLoop(graph, set, scaler, schedule, control).Run();
}

}  // namespace furrow::sequence
