#include "engine/learn/sequence/layers.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "engine/learn/sequence/pass.h"
#include "engine/learn/sequence/products.h"
#include "engine/learn/simd/elementwise.h"
#include "engine/stats/random.h"

namespace furrow::sequence {
namespace {

// Added to the variance in a layer norm; Keras's value.
constexpr double kNormEpsilon = 1e-3;

// A run of a node's steps, and where it goes in another node.
struct Transfer {
  Node from;
  Index from_step = 0;
  Index steps = 0;
  Index to_step = 0;
  Index to_channel = 0;
};

// A node that is `factor` times the sum of pieces of other nodes.
Node Gather(Graph& graph, Index channels, Index steps, const std::vector<Transfer>& moves,
            double factor = 1) {
  const Node out = graph.AddNode(channels, steps);
  const auto forward = [=](const auto& pass) {
    pass.Value(out).setZero();
    for (const Transfer& move : moves) {
      auto to = pass.Value(out, move.to_step, move.steps);
      simd::AddScaled(factor, FactorOf(pass.Value(move.from, move.from_step, move.steps)),
                      simd::View(to.middleRows(move.to_channel, move.from.channels)));
    }
  };
  const auto backward = [=](auto& pass) {
    for (const Transfer& move : moves) {
      const auto to = pass.Slope(out, move.to_step, move.steps);
      simd::AddScaled(factor, FactorOf(to.middleRows(move.to_channel, move.from.channels)),
                      simd::View(pass.Slope(move.from, move.from_step, move.steps)));
    }
  };
  graph.AddLayer({0, forward, backward});
  return out;
}

// The sum of the columns is their product with ones.
template <typename Number>
void AddColumns(const ViewOf<Number>& all, ViewOf<Number> sum) {
  constexpr Number kOne = 1;
  simd::SmallProduct<Number>{
      FactorOf(all), {&kOne, all.cols(), 1, 0, 0}, simd::View(sum), sum.data()}
      .Run();
}

// Gives each step's channels a mean of 0 and a variance of 1.
Node Standardize(Graph& graph, Node in) {
  const Node deviations = graph.AddNode(1, in.steps);
  const Node out = graph.AddNode(in.channels, in.steps);
  const auto forward = [=](const auto& pass) {
    const auto x = pass.Value(in);
    auto z = pass.Value(out);
    auto deviation = pass.Value(deviations);
    for (Index i = 0; i < x.cols(); ++i) {
      const auto* const before = x.col(i).data();
      z.col(i).array() = x.col(i).array() - std::reduce(before, before + x.rows()) / x.rows();
      const auto* const after = z.col(i).data();
      const double squares = std::transform_reduce(after, after + x.rows(), after, 0.0);
      deviation(i) = std::sqrt(squares / in.channels + kNormEpsilon);
      z.col(i) *= 1 / deviation(i);
    }
  };
  const auto backward = [=](auto& pass) {
    const auto z = pass.Value(out);
    const auto dz = pass.Slope(out);
    const auto deviation = pass.Value(deviations);
    auto dx = pass.Slope(in);
    for (Index i = 0; i < z.cols(); ++i) {
      const auto along = dz.col(i).dot(z.col(i)) / in.channels;
      dx.col(i).array() +=
          (dz.col(i).array() - dz.col(i).mean() - along * z.col(i).array()) * (1 / deviation(i));
    }
  };
  graph.AddLayer({0, forward, backward});
  return out;
}

}  // namespace

Node Dense(Graph& graph, Node in, Index units, Index groups) {
  const Tensor kernel = graph.AddTensor(Tensor::kKernel, groups * units, in.channels / groups);
  return Affine(graph, in, kernel, graph.AddTensor(Tensor::kBias, groups * units, 1));
}

Node Affine(Graph& graph, Node in, Tensor kernel, Tensor bias) {
  const Index reads = kernel.columns;
  const Index groups = in.channels / reads;
  const Index units = kernel.rows / groups;
  const Node out = graph.AddNode(kernel.rows, in.steps);
  const auto forward = [=](const auto& pass) {
    auto y = pass.Value(out);
    for (Index group = 0; group < groups; ++group) {
      SetAB(pass.Value(kernel).middleRows(group * units, units),
            pass.Value(in).middleRows(group * reads, reads), y.middleRows(group * units, units),
            pass.Value(bias).data() + group * units);
    }
  };
  const auto backward = [=](auto& pass) {
    const auto dy = pass.Slope(out);
    AddColumns(dy, pass.Slope(bias));
    for (Index group = 0; group < groups; ++group) {
      const auto own = dy.middleRows(group * units, units);
      AddABt(own, pass.Value(in).middleRows(group * reads, reads),
             pass.Slope(kernel).middleRows(group * units, units));
      AddAtB(pass.Value(kernel).middleRows(group * units, units), own,
             pass.Slope(in).middleRows(group * reads, reads));
    }
  };
  graph.AddLayer({kernel.size() * in.steps, forward, backward});
  return out;
}

// With each step's window laid out as its channels, a convolution is a dense layer.
Node Convolution(Graph& graph, Node in, Index filters, Index kernel) {
  std::vector<Transfer> moves;
  for (Index tap = 0; tap < kernel; ++tap) {
    const Index shift = tap - (kernel - 1) / 2;
    if (std::abs(shift) >= in.steps) continue;
    moves.push_back({.from = in,
                     .from_step = std::max<Index>(shift, 0),
                     .steps = in.steps - std::abs(shift),
                     .to_step = std::max<Index>(-shift, 0),
                     .to_channel = tap * in.channels});
  }
  return Dense(graph, Gather(graph, kernel * in.channels, in.steps, moves), filters);
}

Node Relu(Graph& graph, Node in) {
  const Node out = graph.AddNode(in.channels, in.steps);
  const auto forward = [=](const auto& pass) {
    auto y = pass.Value(out);
    simd::SetLarger(y.size(), pass.Value(in).data(), nullptr, y.data());
  };
  const auto backward = [=](auto& pass) {
    const auto dy = pass.Slope(out);
    simd::RouteSlopes(dy.size(), dy.data(), pass.Value(in).data(), nullptr, pass.Slope(in).data(),
                      nullptr);
  };
  graph.AddLayer({0, forward, backward});
  return out;
}

Node MaxPool(Graph& graph, Node in, bool drop_odd_step) {
  const Node out = graph.AddNode(in.channels, (in.steps + (drop_odd_step ? 0 : 1)) / 2);
  const auto partner = [=](Index step) { return std::min(2 * step + 1, in.steps - 1); };
  const auto forward = [=](const auto& pass) {
    for (Index step = 0; step < out.steps; ++step) {
      auto y = pass.Value(out, step);
      simd::SetLarger(y.size(), pass.Value(in, 2 * step).data(),
                      pass.Value(in, partner(step)).data(), y.data());
    }
  };
  const auto backward = [=](auto& pass) {
    for (Index step = 0; step < out.steps; ++step) {
      const auto dy = pass.Slope(out, step);
      simd::RouteSlopes(dy.size(), dy.data(), pass.Value(in, partner(step)).data(),
                        pass.Value(in, 2 * step).data(), pass.Slope(in, partner(step)).data(),
                        pass.Slope(in, 2 * step).data());
    }
  };
  graph.AddLayer({0, forward, backward});
  return out;
}

Node Dropout(Graph& graph, Node in, double rate) {
  if (rate == 0) return in;
  const Node factors = graph.AddNode(in.channels, in.steps);
  const Node out = graph.AddNode(in.channels, in.steps);
  const auto forward = [=](const auto& pass) {
    auto factor = pass.Value(factors);
    factor.setOnes();
    if (Random* random = pass.random()) {
      for (Index i = 0; i < factor.size(); ++i) {
        factor(i) = random->Chance(rate) ? 0 : 1 / (1 - rate);
      }
    }
    pass.Value(out) = pass.Value(in).cwiseProduct(factor);
  };
  const auto backward = [=](auto& pass) {
    pass.Slope(in) += pass.Slope(out).cwiseProduct(pass.Value(factors));
  };
  graph.AddLayer({0, forward, backward});
  return out;
}

Node LayerNorm(Graph& graph, Node in) {
  const Node standard = Standardize(graph, in);
  const Tensor gain = graph.AddTensor(Tensor::kGain, in.channels, 1);
  const Tensor bias = graph.AddTensor(Tensor::kBias, in.channels, 1);
  const Node out = graph.AddNode(in.channels, in.steps);
  const auto forward = [=](const auto& pass) {
    const auto z = pass.Value(standard);
    for (Index i = 0; i < z.cols(); ++i) {
      pass.Value(out).col(i) =
          z.col(i).cwiseProduct(pass.Value(gain).col(0)) + pass.Value(bias).col(0);
    }
  };
  const auto backward = [=](auto& pass) {
    const auto dy = pass.Slope(out);
    for (Index i = 0; i < dy.cols(); ++i) {
      pass.Slope(bias).col(0) += dy.col(i);
      pass.Slope(gain).col(0) += dy.col(i).cwiseProduct(pass.Value(standard).col(i));
      pass.Slope(standard).col(i) += dy.col(i).cwiseProduct(pass.Value(gain).col(0));
    }
  };
  graph.AddLayer({0, forward, backward});
  return out;
}

Node AddPositions(Graph& graph, Node in) {
  const Tensor positions = graph.AddTensor(Tensor::kPositions, in.channels, in.steps);
  const Node spread = graph.AddNode(in.channels, in.steps);
  const auto forward = [=](const auto& pass) {
    auto y = pass.Value(spread);
    for (Index i = 0; i < y.cols(); ++i) y.col(i) = pass.Value(positions).col(i / pass.rows());
  };
  const auto backward = [=](auto& pass) {
    const auto dy = pass.Slope(spread);
    for (Index i = 0; i < dy.cols(); ++i) pass.Slope(positions).col(i / pass.rows()) += dy.col(i);
  };
  graph.AddLayer({0, forward, backward});
  return Sum(graph, in, spread);
}

Node Sum(Graph& graph, Node a, Node b) {
  return Gather(graph, a.channels, a.steps,
                {{.from = a, .steps = a.steps}, {.from = b, .steps = b.steps}});
}

Node Concatenate(Graph& graph, Node a, Node b) {
  return Gather(
      graph, a.channels + b.channels, a.steps,
      {{.from = a, .steps = a.steps}, {.from = b, .steps = b.steps, .to_channel = a.channels}});
}

Node MeanOverSteps(Graph& graph, Node in) {
  std::vector<Transfer> moves(in.steps);
  for (Index step = 0; step < in.steps; ++step) {
    moves[step] = {.from = in, .from_step = step, .steps = 1};
  }
  return Gather(graph, in.channels, 1, moves, 1.0 / in.steps);
}

Node LastStep(Graph& graph, Node in) {
  return Gather(graph, in.channels, 1, {{.from = in, .from_step = in.steps - 1, .steps = 1}});
}

Node Flatten(Graph& graph, Node in) {
  std::vector<Transfer> moves(in.steps);
  for (Index step = 0; step < in.steps; ++step) {
    moves[step] = {.from = in, .from_step = step, .steps = 1, .to_channel = step * in.channels};
  }
  return Gather(graph, in.channels * in.steps, 1, moves);
}

}  // namespace furrow::sequence
