#include "engine/learn/sequence/attention.h"

#include <cmath>

#include "engine/learn/sequence/layers.h"
#include "engine/learn/sequence/pass.h"
#include "engine/learn/sequence/products.h"
#include "engine/learn/simd/elementwise.h"

namespace furrow::sequence {
namespace {

// One head of one row of the batch. Steps attend only within their row, so these products cannot
// span the batch.
struct Head {
  // Its part of a node's matrix, with a column for each step. If the node has only one part, all
  // heads share it.
  template <typename Number>
  auto Of(ViewOf<Number> all, Index parts) const {
    const Index channels = all.rows() / parts;
    return Eigen::Map<Eigen::MatrixX<Number>, 0, Eigen::OuterStride<>>(
        all.data() + row * all.rows() + (parts == 1 ? 0 : head * channels), channels,
        all.cols() / rows, Eigen::OuterStride<>(all.rows() * rows));
  }

  Index rows;
  Index row;
  Index head;
};

void ForEachHead(const auto& pass, Index heads, const auto& visit) {
  for (Index row = 0; row < pass.rows(); ++row) {
    for (Index head = 0; head < heads; ++head) visit(Head{pass.rows(), row, head});
  }
}

// The same numbers, in columns of `length`.
template <typename Number>
ViewOf<Number> InColumns(ViewOf<Number> all, Index length) {
  return {all.data(), length, all.size() / length};
}

// Turns the slopes of the shares into those of the scores.
template <typename Number>
void SoftmaxBackward(const ViewOf<Number>& shares, double scale, ViewOf<Number> slopes) {
  for (Index i = 0; i < shares.cols(); ++i) {
    const Number mean = shares.col(i).dot(slopes.col(i));
    slopes.col(i).array() = scale * shares.col(i).array() * (slopes.col(i).array() - mean);
  }
}

// A score is (K s + k)ᵀ (Q t + q), for the inputs s and t of two steps. The part with k is the same
// for every s, so the softmax ignores it. That leaves sᵀ (Kᵀ Q t + Kᵀ q): queries with a folded
// kernel and bias, for which the inputs themselves are the keys.
Node FoldedQueries(Graph& graph, Node in, Index heads, Index key_size) {
  const Index width = in.channels;
  Tensor query = graph.AddTensor(Tensor::kKernel, heads * key_size, width);
  // A bias lies just after its kernel, as one more column.
  query.columns += graph.AddTensor(Tensor::kBias, heads * key_size, 1).columns;
  const Tensor key = graph.AddTensor(Tensor::kKernel, heads * key_size, width);
  graph.AddTensor(Tensor::kBias, heads * key_size, 1);
  const Tensor kernel = graph.AddFolded(heads * width, width);
  const Tensor bias = graph.AddFolded(heads * width, 1);
  const Tensor folded{Tensor::kFolded, kernel.offset, kernel.rows, width + 1};

  const auto part = [heads](auto&& all, Index head) {
    const Index rows = all.rows() / heads;
    return all.middleRows(head * rows, rows);
  };
  const auto forward = [=](auto& pass) {
    for (Index head = 0; head < heads; ++head) {
      SetAB(part(pass.Value(key), head).transpose(), part(pass.Value(query), head),
            part(pass.Folded(folded), head));
    }
  };
  const auto backward = [=](auto& pass) {
    const auto all_slopes = pass.Slope(folded);
    for (Index head = 0; head < heads; ++head) {
      const auto slopes = part(all_slopes, head);
      AddAB(part(pass.Value(key), head), slopes, part(pass.Slope(query), head));
      AddABt(part(pass.Value(query), head), slopes, part(pass.Slope(key), head));
    }
  };
  graph.AddFold({forward, backward});
  return Affine(graph, in, kernel, bias);
}

// softmax(Kᵀ Q / √key_size): at each step, the share of each head's attention that every step gets.
Node Shares(Graph& graph, Node in, Index heads, Index key_size) {
  // Folding at least halves the projections, unless the keys are smaller than the inputs.
  const bool fold = in.channels <= key_size;
  const Node queries =
      fold ? FoldedQueries(graph, in, heads, key_size) : Dense(graph, in, heads * key_size);
  const Node keys = fold ? in : Dense(graph, in, heads * key_size);
  const Index key_parts = fold ? 1 : heads;
  const Node out = graph.AddNode(heads * in.steps, in.steps);
  const double scale = 1 / std::sqrt(key_size);
  const auto forward = [=](const auto& pass) {
    ForEachHead(pass, heads, [&](Head head) {
      SetAB(head.Of(pass.Value(keys), key_parts).transpose(), head.Of(pass.Value(queries), heads),
            head.Of(pass.Value(out), heads));
    });
    simd::Softmax(scale, simd::View(InColumns(pass.Value(out), in.steps)));
  };
  const auto backward = [=](auto& pass) {
    SoftmaxBackward(InColumns(pass.Value(out), in.steps), scale,
                    InColumns(pass.Slope(out), in.steps));
    ForEachHead(pass, heads, [&](Head head) {
      const auto slopes = head.Of(pass.Slope(out), heads);
      AddAB(head.Of(pass.Value(keys), key_parts), slopes, head.Of(pass.Slope(queries), heads));
      AddABt(head.Of(pass.Value(queries), heads), slopes, head.Of(pass.Slope(keys), key_parts));
    });
  };
  graph.AddLayer({queries.channels * in.steps * in.steps, forward, backward});
  return out;
}

// For each head, the steps of `values` weighted by its shares. `values` has `parts` parts: one for
// each head, or one for all.
Node Mix(Graph& graph, Node shares, Index heads, Node values, Index parts) {
  const Node out = graph.AddNode(values.channels / parts * heads, shares.steps);
  const auto forward = [=](const auto& pass) {
    ForEachHead(pass, heads, [&](Head head) {
      SetAB(head.Of(pass.Value(values), parts), head.Of(pass.Value(shares), heads),
            head.Of(pass.Value(out), heads));
    });
  };
  const auto backward = [=](auto& pass) {
    ForEachHead(pass, heads, [&](Head head) {
      const auto slopes = head.Of(pass.Slope(out), heads);
      AddAtB(head.Of(pass.Value(values), parts), slopes, head.Of(pass.Slope(shares), heads));
      AddABt(slopes, head.Of(pass.Value(shares), heads), head.Of(pass.Slope(values), parts));
    });
  };
  graph.AddLayer({out.channels * out.steps * values.steps, forward, backward});
  return out;
}

}  // namespace

Node Attention(Graph& graph, Node in, Index heads, Index key_size) {
  const Node shares = Shares(graph, in, heads, key_size);
  const Node values = Dense(graph, in, heads * key_size);
  return Dense(graph, Mix(graph, shares, heads, values, heads), in.channels);
}

// Everything after the softmax is affine, and a head's shares sum to one. So the mean can be taken
// of the shares, and they can mix the inputs themselves. The value and output projections then see
// one step and not all.
Node MeanAttention(Graph& graph, Node in, Index heads, Index key_size) {
  const Node shares = MeanOverSteps(graph, Shares(graph, in, heads, key_size));
  const Node values = Dense(graph, Mix(graph, shares, heads, in, 1), key_size, heads);
  return Dense(graph, values, in.channels);
}

}  // namespace furrow::sequence
