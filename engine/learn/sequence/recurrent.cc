#include "engine/learn/sequence/recurrent.h"

#include "engine/learn/sequence/layers.h"
#include "engine/learn/sequence/pass.h"
#include "engine/learn/sequence/products.h"
#include "engine/learn/simd/elementwise.h"

namespace furrow::sequence {
namespace {

// Added to the forget gate, so that an untrained cell remembers (Jozefowicz et al. 2015).
constexpr double kForgetBias = 1;

// What the two layers share. W x + b needs no state, so it is one product for all steps, and so is
// the gradient of U.
struct Recurrence {
  Recurrence(Graph& graph, Node in, Index units, Index sums_per_unit)
      : sums(Dense(graph, in, sums_per_unit * units)),
        kernel(graph.AddTensor(Tensor::kRecurrentKernel, sums.channels, units)),
        state(graph.AddNode(units, in.steps)) {}

  // `forward` takes one step's sums to its state, and `backward` its state's slope to its sums'.
  template <typename Forward, typename Backward>
  Layer Over(Forward forward, Backward backward) const {
    return {kernel.size() * (state.steps - 1),
            [*this, forward](const auto& pass) {
              forward(pass, 0);
              for (Index step = 1; step < state.steps; ++step) {
                AddAB(pass.Value(kernel), pass.Value(state, step - 1), pass.Value(sums, step));
                forward(pass, step);
              }
            },
            [*this, backward](auto& pass) {
              const Index last = state.steps - 1;
              for (Index step = last; step > 0; --step) {
                backward(pass, step);
                AddAtB(pass.Value(kernel), pass.Slope(sums, step), pass.Slope(state, step - 1));
              }
              backward(pass, 0);
              AddABt(pass.Slope(sums, 1, last), pass.Value(state, 0, last), pass.Slope(kernel));
            }};
  }

  Node sums;
  Tensor kernel;
  Node state;
};

enum Gate { kInput, kForget, kOutput, kCandidate, kGates };

template <typename Number>
auto GateOf(ViewOf<Number> all, Gate gate) {
  const Index units = all.rows() / kGates;
  return Eigen::Map<Eigen::ArrayXX<Number>, 0, Eigen::OuterStride<>>(
      all.data() + gate * units, units, all.cols(), Eigen::OuterStride<>(all.rows()));
}

struct LstmCell {
  // Turns the sums into the gates in place.
  template <typename Number>
  void Forward(const Batch<Number>& pass, Index step) const {
    ViewOf<Number> all = pass.Value(gates, step);
    GateOf(all, kForget) += kForgetBias;
    // logistic(x) = (1 + tanh(x / 2)) / 2, so one function serves all four.
    all.topRows(kCandidate * state.channels) *= 0.5;
    simd::TanhOfEach(std::span(all.data(), all.size()));
    auto logistic = all.topRows(kCandidate * state.channels).array();
    logistic = 0.5 * logistic + 0.5;

    ViewOf<Number> c = pass.Value(cell, step);
    c.array() = GateOf(all, kInput) * GateOf(all, kCandidate);
    if (step > 0) c.array() += GateOf(all, kForget) * pass.Value(cell, step - 1).array();
    ViewOf<Number> tanh_c = pass.Value(squashed, step);
    tanh_c = c;
    simd::TanhOfEach(std::span(tanh_c.data(), tanh_c.size()));
    pass.Value(state, step).array() = GateOf(all, kOutput) * tanh_c.array();
  }

  template <typename Number>
  void Backward(Pass<Number>& pass, Index step) const {
    const ViewOf<Number> all = pass.Value(gates, step);
    const auto i = GateOf(all, kInput);
    const auto f = GateOf(all, kForget);
    const auto o = GateOf(all, kOutput);
    const auto g = GateOf(all, kCandidate);
    const ViewOf<Number> tanh_c = pass.Value(squashed, step);
    const ViewOf<Number> dh = pass.Slope(state, step);
    const ViewOf<Number> slopes = pass.Slope(gates, step);
    ViewOf<Number> dc = pass.Slope(cell, step);

    dc.array() += dh.array() * o * (1 - tanh_c.array().square());
    GateOf(slopes, kOutput) = dh.array() * tanh_c.array() * o * (1 - o);
    GateOf(slopes, kInput) = dc.array() * g * i * (1 - i);
    GateOf(slopes, kCandidate) = dc.array() * i * (1 - g.square());
    if (step == 0) return;
    GateOf(slopes, kForget) = dc.array() * pass.Value(cell, step - 1).array() * f * (1 - f);
    pass.Slope(cell, step - 1).array() += dc.array() * f;
  }

  Node gates;
  Node state;
  Node cell;
  Node squashed;
};

}  // namespace

Node Rnn(Graph& graph, Node in, Index units) {
  const Recurrence rnn(graph, in, units, 1);
  const auto forward = [=](const auto& pass, Index step) {
    auto h = pass.Value(rnn.state, step);
    simd::SetLarger(h.size(), pass.Value(rnn.sums, step).data(), nullptr, h.data());
  };
  const auto backward = [=](auto& pass, Index step) {
    const auto dh = pass.Slope(rnn.state, step);
    simd::RouteSlopes(dh.size(), dh.data(), pass.Value(rnn.sums, step).data(), nullptr,
                      pass.Slope(rnn.sums, step).data(), nullptr);
  };
  graph.AddLayer(rnn.Over(forward, backward));
  return rnn.state;
}

Node Lstm(Graph& graph, Node in, Index units) {
  const Recurrence lstm(graph, in, units, kGates);
  const LstmCell cell{lstm.sums, lstm.state, graph.AddNode(units, in.steps),
                      graph.AddNode(units, in.steps)};
  graph.AddLayer(lstm.Over([cell](const auto& pass, Index step) { cell.Forward(pass, step); },
                           [cell](auto& pass, Index step) { cell.Backward(pass, step); }));
  return lstm.state;
}

}  // namespace furrow::sequence
