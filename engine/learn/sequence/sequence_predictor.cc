#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "engine/data/status_macros.h"
#include "engine/learn/predictor.h"
#include "engine/learn/scaler.h"
#include "engine/learn/sequence/pass.h"
#include "engine/learn/sequence/stored_network.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

// Rows go through in slices: two whole tiles of a product, and few enough that the usual network's
// weights and values stay in the second cache.
constexpr size_t kSequenceSliceRows = 12;
constexpr size_t kSequenceSliceValues = 1'000'000;

template <typename Number>
class SequencePredictor : public Predictor {
 public:
  // The output layer's bias is `biases`, and zero in `weights`. It holds the targets' means, which
  // a float may be too coarse for.
  SequencePredictor(Scaler scaler, sequence::Graph graph, std::span<const double> weights,
                    std::span<const double> folded, std::vector<double> biases)
      : scaler_(std::move(scaler)),
        graph_(std::move(graph)),
        weights_(weights.begin(), weights.end()),
        folded_(folded.begin(), folded.end()),
        biases_(std::move(biases)),
        slice_rows_(std::clamp<size_t>(kSequenceSliceValues / graph_.value_count(), 1,
                                       kSequenceSliceRows)) {}

  void AddTo(std::span<const double> features, std::span<double> sums) const override {
    AddSlice(1, features, sums);
  }

  void AddToRows(size_t rows, std::span<const double> features,
                 std::span<double> sums) const override {
    const size_t width = features.size() / rows;
    for (size_t first = 0; first < rows; first += slice_rows_) {
      const size_t count = std::min(slice_rows_, rows - first);
      AddSlice(count, features.subspan(first * width, count * width),
               sums.subspan(first * biases_.size()));
    }
  }

  std::unique_ptr<Predictor> Tuned() const override {
    if constexpr (std::is_same_v<Number, double>) {
      return std::make_unique<SequencePredictor<float>>(scaler_, graph_, weights_, folded_,
                                                        biases_);
    }
    return nullptr;
  }

 private:
  void AddSlice(size_t rows, std::span<const double> features, std::span<double> sums) const {
    // The nodes' values, then the inputs. It grows to what the thread's largest network needs.
    thread_local sequence::Aligned<Number> room;
    const size_t values = rows * graph_.value_count();
    room.resize(std::max(room.size(), values + rows * scaler_.width()));
    const size_t width = features.size() / rows;
    for (size_t row = 0; row < rows; ++row) {
      const auto own = features.subspan(row * width, width);
      Number* const scaled = &room[values + row * scaler_.width()];
      if constexpr (std::is_same_v<Number, double>) {
        scaler_.Apply(own, scaled);
      } else if (!scaler_.Apply(own, scaled)) {
        std::ranges::fill(sums.subspan(row * biases_.size(), biases_.size()), NAN);
      }
    }
    sequence::Batch<Number> batch(weights_.data(), folded_.data(), room.data(),
                                  static_cast<sequence::Index>(rows));
    const std::span<const Number> outputs = batch.Run(graph_, &room[values]);
    for (size_t i = 0; i < outputs.size(); ++i) sums[i] += outputs[i] + biases_[i % biases_.size()];
  }

  Scaler scaler_;
  sequence::Graph graph_;
  sequence::Aligned<Number> weights_;
  sequence::Aligned<Number> folded_;
  std::vector<double> biases_;
  size_t slice_rows_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Predictor>> LoadSequence(const artifact::Predictor& stored,
                                                        Shape shape) {
  ASSIGN_OR_RETURN(Scaler scaler, Scaler::Load(stored.scaler(), shape.features));
  ASSIGN_OR_RETURN(sequence::Network network,
                   sequence::LoadNetwork(stored.sequence(), scaler.width(), shape.outputs));
  const std::span<double> last = std::span(network.weights).last(shape.outputs);
  std::vector<double> biases(last.begin(), last.end());
  std::ranges::fill(last, 0);
  sequence::Pass<double> pass(network.graph, network.weights);
  return std::make_unique<SequencePredictor<double>>(
      std::move(scaler), network.graph, network.weights, pass.Refold(), std::move(biases));
}

}  // namespace furrow
