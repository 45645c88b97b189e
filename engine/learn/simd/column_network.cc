#include "engine/learn/simd/column_network.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "absl/container/fixed_array.h"
#include "engine/learn/probes.h"
#include "engine/learn/scaler.h"
#include "engine/learn/simd/column_layers.h"
#include "engine/learn/simd/tanh_fit.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

using StoredStages = std::span<const artifact::Stage* const>;

// A form is trusted as far out as it passes its check. A feature that is mostly zero, as snow is,
// often lies 20 standard deviations from its mean.
constexpr double kReaches[] = {32, 16, kFloatReach};

bool CanJoin(const artifact::Predictor& one, const artifact::Scaler& scaler) {
  using artifact::Layer;
  const auto& layers = one.network().layers();
  const bool shallow = one.has_linear() ? one.linear().activation() == Layer::ACTIVATION_IDENTITY
                                        : layers.size() == 2 &&
                                              layers[0].activation() == Layer::ACTIVATION_TANH &&
                                              layers[1].activation() == Layer::ACTIVATION_IDENTITY;
  return shallow && one.selected().empty() && one.windows().empty() &&
         one.scaler().flagged().empty() &&
         std::ranges::equal(one.scaler().center(), scaler.center()) &&
         std::ranges::equal(one.scaler().scale(), scaler.scale());
}

// No weight may be denormal, which is slow. One that is too large fails the check.
void Accumulate(double value, float& sum) {
  if (std::abs(value) >= 1e-30) sum += static_cast<float>(std::clamp(value, -1e38, 1e38));
}

// Adds `stored` to a part of the layer. Its weights are multiplied by both factors, and its biases
// by `share` alone.
struct Placement {
  size_t first_unit = 0;
  size_t first_input = 0;
  double share = 1;
  double input_factor = 1;

  void Add(const artifact::Layer& stored, ColumnLayer& layer) const {
    const int inputs = stored.weights_size() / stored.biases_size();
    for (int unit = 0; unit < stored.biases_size(); ++unit) {
      Accumulate(share * stored.biases(unit), layer.biases[first_unit + unit]);
      for (int i = 0; i < inputs; ++i) {
        Accumulate(share * input_factor * stored.weights(unit * inputs + i),
                   layer.Weight(first_unit + unit, first_input + i));
      }
    }
  }
};

// Nullopt if the predictors cannot stand side by side.
std::optional<size_t> CountHiddenUnits(StoredStages stages, const artifact::Scaler& scaler) {
  size_t units = 0;
  for (const artifact::Stage* stage : stages) {
    for (const artifact::Predictor& one : stage->predictors()) {
      if (!CanJoin(one, scaler)) return std::nullopt;
      if (!one.has_linear()) units += one.network().layers(0).biases_size();
    }
  }
  return units;
}

std::optional<ColumnLayers> JoinPredictors(StoredStages stages) {
  const artifact::Scaler& scaler = stages[0]->predictors(0).scaler();
  const size_t features = scaler.center_size();
  const std::optional<size_t> units = CountHiddenUnits(stages, scaler);
  if (!units || features == 0 || features + *units > kMostColumnValues) return std::nullopt;
  ColumnLayers layers{.center = {scaler.center().begin(), scaler.center().end()},
                      .hidden = ColumnLayer(features, *units),
                      .last = ColumnLayer(features + *units, stages[0]->outputs_size())};
  for (const double scale : scaler.scale()) layers.inverse_scale.push_back(1 / scale);
  size_t unit = 0;
  for (const artifact::Stage* stage : stages) {
    const bool mean = stage->combine() == artifact::Stage::COMBINE_MEAN;
    const double share = mean ? 1.0 / stage->predictors_size() : 1;
    for (const artifact::Predictor& one : stage->predictors()) {
      if (one.has_linear()) {
        Placement{.share = share}.Add(one.linear(), layers.last);
        continue;
      }
      Placement{.first_unit = unit}.Add(one.network().layers(0), layers.hidden);
      Placement{.first_input = features + unit, .share = share, .input_factor = FineTanh::kFactor}
          .Add(one.network().layers(1), layers.last);
      unit += one.network().layers(0).biases_size();
    }
  }
  return layers;
}

// The usual probes, of which the farthest are moved on from kFloatReach to the form's own reach.
std::vector<BlockColumn> ProbeColumns(const artifact::Stage& stored, const ColumnLayers& layers) {
  static_assert(kProbes <= kBlockColumnRows);
  const std::vector<double> probes = MakeProbes(stored);
  std::vector<BlockColumn> columns(layers.center.size());
  for (size_t row = 0; row < kProbes; ++row) {
    const double stretch = row >= kProbes / 2 && row % 2 == 0 ? layers.reach / kFloatReach : 1;
    for (size_t i = 0; i < columns.size(); ++i) {
      const double center = layers.center[i];
      columns[i][row] = center + stretch * (probes[row * columns.size() + i] - center);
    }
  }
  return columns;
}

// Row after row.
std::vector<double> ProbeAnswers(std::span<const Stage* const> stages, const ColumnNetwork& form,
                                 std::span<const BlockColumn> probes) {
  std::vector<BlockColumn> columns(stages[0]->outputs().size());
  std::vector<BlockColumn*> outputs;
  outputs.reserve(columns.size());
  for (BlockColumn& column : columns) outputs.push_back(&column);
  AddStagesToColumns(stages, form, kProbes, probes, outputs);
  std::vector<double> answers;
  for (size_t row = 0; row < kProbes; ++row) {
    for (const BlockColumn& column : columns) answers.push_back(column[row]);
  }
  return answers;
}

}  // namespace

ColumnNetwork CompileColumnNetwork(StoredStages stored, std::span<const double> ranges) {
  std::optional<ColumnLayers> joined = JoinPredictors(stored);
  if (!joined) return nullptr;
  const auto form = std::make_shared<ColumnLayers>(*std::move(joined));
  std::vector<Stage> in_double(stored.size());
  std::vector<const Stage*> stages;
  for (size_t i = 0; i < stored.size(); ++i) {
    absl::StatusOr<Stage> stage = Stage::Load(*stored[i]);
    if (!stage.ok()) return nullptr;
    stages.push_back(&(in_double[i] = *std::move(stage)));
  }
  for (const double reach : kReaches) {
    form->reach = static_cast<float>(reach);
    const std::vector<BlockColumn> probes = ProbeColumns(*stored[0], *form);
    if (ProbesAgree(ProbeAnswers(stages, nullptr, probes), ProbeAnswers(stages, form, probes),
                    ranges))
      return form;
  }
  return nullptr;
}

void AddStagesToColumns(std::span<const Stage* const> stages, const ColumnNetwork& form,
                        size_t rows, std::span<const BlockColumn> features,
                        std::span<BlockColumn* const> outputs) {
  const BlockRows left = form ? AddColumnLayers(*form, rows, features.data(), outputs)
                              : ~BlockRows() >> (kBlockColumnRows - rows);
  if (left.none()) return;
  const size_t count = left.count();
  absl::FixedArray<double, 256> by_rows(count * features.size());
  double* next = by_rows.data();
  for (size_t row = 0; row < rows; ++row) {
    for (size_t i = 0; left[row] && i < features.size(); ++i) *next++ = features[i][row];
  }
  absl::FixedArray<double, 256> answers(count * outputs.size());
  for (const Stage* stage : stages) {
    stage->PredictRows(count, by_rows, answers);
    const double* answer = answers.data();
    for (size_t row = 0; row < rows; ++row) {
      for (size_t i = 0; left[row] && i < outputs.size(); ++i) (*outputs[i])[row] += *answer++;
    }
  }
}

}  // namespace furrow
