#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace furrow::sequence {

template <typename Number>
class Batch;
template <typename Number>
class Pass;

using Index = std::ptrdiff_t;

// What a layer works out for each row: `channels` values at each of `steps` steps.
struct Node {
  Node Steps(Index first, Index count) const {
    return {offset + first * channels, channels, count};
  }

  Index offset = 0;  // among one row's values
  Index channels = 0;
  Index steps = 0;
};

// A matrix within the one vector of weights, column after column. With a row for each unit and a
// column for each input, that is the order of a Keras kernel. A folded tensor is worked out from
// weights, and lies in a vector of its own.
struct Tensor {
  enum Kind { kKernel, kRecurrentKernel, kBias, kGain, kPositions, kFolded };

  Index size() const { return rows * columns; }

  Kind kind = kKernel;
  Index offset = 0;
  Index rows = 0;
  Index columns = 0;
};

// A generic function of a Batch or a Pass, compiled for both precisions. Float trains and serves,
// and double is what it is checked against.
template <template <typename> class Rows>
class InEitherPrecision {
 public:
  template <typename Function>
  // NOLINTNEXTLINE(google-explicit-constructor): as std::function converts
  InEitherPrecision(const Function& function) : in_float_(function), in_double_(function) {}

  void operator()(Rows<float>& rows) const { in_float_(rows); }
  void operator()(Rows<double>& rows) const { in_double_(rows); }

 private:
  std::function<void(Rows<float>&)> in_float_;
  std::function<void(Rows<double>&)> in_double_;
};

// The functions take a whole batch. `forward` sets every value of its own nodes. `backward` adds to
// the slopes of the nodes and tensors that `forward` read, as other layers may have read them too.
struct Layer {
  Index multiplications;  // forward, for one row
  InEitherPrecision<Batch> forward;
  InEitherPrecision<Pass> backward;
};

// Work on weights alone, which training does once for a batch and serving once for all. `forward`
// sets a folded tensor, and `backward` passes its slopes on to the weights.
struct Fold {
  InEitherPrecision<Pass> forward;
  InEitherPrecision<Pass> backward;
};

// The wiring of a network. It holds no weights and no values, so it is cheap to build at any size,
// and threads may share it.
class Graph {
 public:
  explicit Graph(Index inputs) : input_(AddNode(1, inputs)) {}

  Node AddNode(Index channels, Index steps) {
    last_ = {value_count_, channels, steps};
    value_count_ += channels * steps;
    return last_;
  }

  Tensor AddTensor(Tensor::Kind kind, Index rows, Index columns) {
    tensors_.push_back({kind, weight_count_, rows, columns});
    weight_count_ += rows * columns;
    return tensors_.back();
  }

  Tensor AddFolded(Index rows, Index columns) {
    folded_count_ += rows * columns;
    return {Tensor::kFolded, folded_count_ - rows * columns, rows, columns};
  }

  void AddFold(Fold fold) { folds_.push_back(std::move(fold)); }

  void AddLayer(Layer layer) {
    multiplications_ += layer.multiplications;
    layers_.push_back(std::move(layer));
  }

  Node input() const { return input_; }
  // The node that was added last.
  Node output() const { return last_; }
  const std::vector<Tensor>& tensors() const { return tensors_; }
  const std::vector<Layer>& layers() const { return layers_; }
  const std::vector<Fold>& folds() const { return folds_; }

  Index weight_count() const { return weight_count_; }
  Index folded_count() const { return folded_count_; }
  // These two are for one row.
  Index value_count() const { return value_count_; }
  Index multiplications() const { return multiplications_; }

 private:
  Index weight_count_ = 0;
  Index folded_count_ = 0;
  Index value_count_ = 0;
  Index multiplications_ = 0;
  std::vector<Tensor> tensors_;
  std::vector<Layer> layers_;
  std::vector<Fold> folds_;
  Node last_;
  Node input_;
};

}  // namespace furrow::sequence
