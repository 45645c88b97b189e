#include "server/jobs/spec.h"

namespace furrow {

TrainingSpec ToEngineSpec(const std::string& task, const v1::TrainingSpec& message) {
  TrainingSpec spec{.task = task,
                    .feature_set = message.feature_set(),
                    .targets = {message.targets().begin(), message.targets().end()},
                    .ignore = {message.ignore().begin(), message.ignore().end()},
                    .from_scratch = message.from_scratch(),
                    .group = message.group(),
                    .time = message.time(),
                    .folds = message.folds(),
                    .description = message.description(),
                    .limits = {message.limits().begin(), message.limits().end()},
                    .credits = {message.credits().begin(), message.credits().end()},
                    .license = message.license()};
  for (const v1::KeepRange& range : message.keep()) {
    KeepRange& keep = spec.keep.emplace_back(KeepRange{range.column()});
    if (range.has_min()) keep.min = range.min();
    if (range.has_max()) keep.max = range.max();
  }
  if (!message.learner().empty()) spec.learner.name = message.learner();
  for (const auto& [key, value] : message.options()) spec.learner.options[key] = value;
  if (message.has_seed()) spec.seed = message.seed();
  return spec;
}

}  // namespace furrow
