#pragma once

#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/learn/sequence/graph.h"

namespace furrow::sequence {

// Numbered as in sequence.proto, which also describes the sizes.
enum class Form { kRtcnet, kDeepRtcnet, kCnnLstm, kTransformerCnn };
enum class Branch { kNone, kConvolution, kRnn, kAttention };

// A network, but for the numbers of its inputs and outputs. The defaults are those of the RTCNet
// paper.
struct Architecture {
  bool IsRtcnet() const { return form == Form::kRtcnet || form == Form::kDeepRtcnet; }
  bool Has(Branch branch) const;
  bool HasBlocks() const;
  // Whether the form, less what it is without, has a layer of this size.
  bool Uses(int Architecture::* size) const;

  Form form = Form::kRtcnet;
  Branch without = Branch::kNone;
  int filters = 64;
  int kernel = 2;
  int units = 64;
  int heads = 4;
  int key_size = 64;
  int blocks = 2;
  int feed_forward = 128;
  int dense = 64;

  // Neither of these is stored.
  double dropout = 0;  // within the blocks
  // Pools as Keras does, so that the two can be compared.
  bool drop_odd_step = false;
};

struct Size {
  std::string_view option;
  int Architecture::* member;
  int most;
};

// Every size of an architecture, with the limit that options and stored files must keep.
std::span<const Size> Sizes();

// Attention takes time and memory by the square of this.
constexpr Index kMostInputs = 512;

// The sizes in use must be from 1 to their limits. The last two tensors are the kernel and the bias
// of the output layer. Stored networks depend on these layers and their order: never change them.
Graph BuildGraph(const Architecture& architecture, Index inputs, Index outputs);

// The same, but INVALID_ARGUMENT for a network too large to train or to serve.
absl::StatusOr<Graph> BuildBoundedGraph(const Architecture& architecture, Index inputs,
                                        Index outputs);

}  // namespace furrow::sequence
