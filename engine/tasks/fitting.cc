#include "engine/tasks/fitting.h"

#include <algorithm>
#include <cmath>

#include "engine/data/status_macros.h"
#include "engine/learn/stage_algebra.h"
#include "engine/stats/shrinkage.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

absl::StatusOr<double> ShareToKeep(const TrainingSet& set, const artifact::Stage& stored_fit,
                                   const artifact::Stage& stored_prior, double noise) {
  ASSIGN_OR_RETURN(const Stage fit, Stage::Load(stored_fit));
  ASSIGN_OR_RETURN(const Stage prior, Stage::Load(stored_prior));
  double squared_shift = 0;
  double squared_residuals = 0;
  for (size_t row = 0; row < set.size(); ++row) {
    const double fitted = fit.Predict(set.FeaturesOf(row));
    squared_shift += std::pow(fitted - prior.Predict(set.FeaturesOf(row)), 2);
    squared_residuals += std::pow(fitted - set.y[row], 2);
  }
  // With no rows to spare, a fit passes through its noise and nothing shows it.
  const double parameters = set.features.size();
  const double freedom = set.size() - parameters - 1;
  if (freedom <= 0) return 0;
  return SteinShare(squared_shift, NoiseVariance(squared_residuals, freedom, noise), parameters);
}

}  // namespace

bool Fitting::Learns(const Quantity& target) const {
  return learner != nullptr && std::ranges::count(targets, target.name) > 0;
}

Fitting Fitting::Part(size_t index, size_t count) const {
  Fitting part = *this;
  part.control = control.Step(1.0 * index / count, (index + 1.0) / count);
  return part;
}

const Column* Fitting::Find(std::string_view name) const {
  for (const Table* table : {&rows.fields, &rows.days, &rows.extra}) {
    if (const Column* column = table->Find(name)) return column;
  }
  return nullptr;
}

void Fitting::AddInput(const ColumnRange& range) const { range.Store(parameters->add_inputs()); }
void Fitting::AddTarget(const ColumnRange& range) const { range.Store(parameters->add_targets()); }

void Fitting::AddDerived(const ColumnRange& range) const { range.Store(parameters->add_derived()); }

void Fitting::AddLookup(std::string_view name, const std::map<std::string, double>& values) const {
  artifact::Lookup* lookup = parameters->add_lookups();
  lookup->set_name(std::string(name));
  for (const auto& [key, value] : values) {
    lookup->add_keys(key);
    lookup->add_values(value);
  }
}

void Fitting::AddInput(const Quantity& quantity) const {
  const Column* column = Find(quantity.name);
  if (column == nullptr) return;
  if (const ColumnRange range = ColumnRange::Of(*column); !range.empty()) AddInput(range);
}

void Fitting::AddInputWithBase(const Quantity& quantity) const {
  const Column* column = Find(quantity.name);
  const ColumnRange own =
      column == nullptr ? ColumnRange{std::string(quantity.name)} : ColumnRange::Of(*column);
  if (const ColumnRange both = own.JoinedWith(base->Input(quantity)); !both.empty()) AddInput(both);
}

absl::StatusOr<Stage> Fitting::AddStage(std::string_view name, const TrainingSet& set) const {
  artifact::Stage stage;
  RETURN_IF_ERROR(learner->Fit(set, control, &stage));
  return AddStage(name, std::move(stage));
}

absl::StatusOr<Stage> Fitting::AddStage(std::string_view name, const TrainingSet& set,
                                        const LearnerChoice& choice) const {
  ASSIGN_OR_RETURN(const std::unique_ptr<Learner> chosen, MakeLearner(choice));
  Fitting quick = *this;
  quick.learner = chosen.get();
  quick.control = control.Step(0, 0);
  return quick.AddStage(name, set);
}

absl::StatusOr<Stage> Fitting::AddStage(std::string_view name, artifact::Stage stage) const {
  stage.set_name(std::string(name));
  return Stage::Load(*parameters->add_stages() = std::move(stage));
}

absl::StatusOr<Stage> Fitting::AddShrunkStage(std::string_view name, const TrainingSet& set,
                                              const artifact::Stage& prior, double noise) const {
  artifact::Stage fit;
  RETURN_IF_ERROR(learner->Fit(set, control, &fit));
  ASSIGN_OR_RETURN(const double share, ShareToKeep(set, fit, prior, noise));
  artifact::Stage blend;
  AddScaled(prior, 1 - share, &blend);
  if (share > 0) AddScaled(fit, share, &blend);
  return AddStage(name, std::move(blend));
}

}  // namespace furrow
