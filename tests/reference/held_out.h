#pragma once

#include <memory>
#include <string>
#include <vector>

#include "clients/cli/commands/commands.h"
#include "engine/model/training.h"

namespace furrow {

// A built-in's recipe, trained again, with a model for each fold that has seen nothing of that
// fold: neither its stages nor its intervals. The tests score these through Model::Predict, with
// arithmetic of their own, so that they also check the scores that training reports.
class HeldOut {
 public:
  // `flags` names the task and the files, as engine/builtin/recipes/make.sh does.
  HeldOut(const std::string& builtin, TrainFlags flags);

  const Table& table() const { return plan_.rows().table; }
  int FoldOf(size_t line) const { return plan_.split().fold_of_line[line]; }

  // Answers the given lines, all of one fold, from `inputs`: a table with the lines of table().
  Results Predict(const Table& inputs, const std::vector<size_t>& lines) const;

  // The recipe's model of every line but those that `left_out` holds for, without intervals.
  std::shared_ptr<const Model> Without(const WantsLine& left_out) const;

  // Fails unless the shipped model's scores are those of this training.
  void ExpectShippedModelIsCurrent() const;

 private:
  std::string builtin_;
  TrainingPlan plan_;
  std::vector<std::shared_ptr<const Model>> models_;
  artifact::Evaluation evaluation_;
};

// Estimates beside what was measured.
class Tally {
 public:
  // Skips an absent measurement. An absent estimate spoils every score.
  void Add(double measured, const Estimate& estimate);

  size_t size() const { return measured_.size(); }
  double Rmse() const;
  double RelativeErrorPct() const;
  double RSquared(double (*scale)(double)) const;
  double CoveragePct() const;

 private:
  std::vector<double> measured_;
  std::vector<Estimate> estimates_;
};

// Prints a measured figure for docs/methods/built-in-models.md, and passes it on.
double Figure(const std::string& name, double value);

// The files as training reads them for the task.
Table ReadForTraining(const std::string& task, const std::vector<std::string>& files,
                      const ReadOptions& options = {});

// Only the named columns.
Table Only(const Table& table, const std::vector<std::string>& names);

}  // namespace furrow
