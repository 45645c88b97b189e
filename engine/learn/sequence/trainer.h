#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "engine/learn/learner.h"
#include "engine/learn/scaler.h"
#include "engine/learn/sequence/graph.h"

namespace furrow::sequence {

struct Schedule {
  int epochs = 50;
  int batch = 16;
  double learning_rate = 0.001;
  // The share of weights to remove after those epochs, and the further epochs in which to do it.
  double prune = 0;
  int prune_epochs = 0;
};

struct Trained {
  // The output layer gives the targets in their own units.
  std::vector<double> weights;
  // The places of the weights that pruning set to zero, in rising order.
  std::vector<Index> pruned;
};

// Minimizes the mean squared error of the standardized targets, by Adam on shuffled batches, in
// float.
absl::StatusOr<Trained> Train(const Graph& graph, const TrainingSet& set, const Scaler& scaler,
                              const Schedule& schedule, const FitControl& control);

}  // namespace furrow::sequence
