#include "server/jobs/spec.h"

#include <cmath>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

using google::protobuf::ListValue;

// A JSON text, number or truth value as an option's value; none for anything else.
std::optional<std::string> OptionText(const google::protobuf::Value& value) {
  if (value.has_string_value()) return value.string_value();
  if (value.has_bool_value()) return value.bool_value() ? "true" : "false";
  if (!value.has_number_value()) return std::nullopt;
  // A count such as 100000 must not become 1e+05.
  const double number = value.number_value();
  return number == std::trunc(number) && std::abs(number) < 1e15 ? Format("%.0f", number)
                                                                 : ExactNumber(number);
}

// Every candidate so far, with each of the values.
absl::StatusOr<std::vector<Candidate>> Cross(const std::vector<Candidate>& candidates,
                                             const std::string& key, const ListValue& values) {
  if (values.values().empty()) {
    return absl::InvalidArgumentError(Format("the grid of %s has no values", Quoted(key)));
  }
  if (candidates.size() * values.values_size() > kMostCandidates) {
    return absl::InvalidArgumentError(Format("a grid makes over %d candidates", kMostCandidates));
  }
  std::vector<Candidate> crossed;
  for (const Candidate& candidate : candidates) {
    for (const auto& value : values.values()) {
      const std::optional<std::string> text = OptionText(value);
      if (!text) {
        return absl::InvalidArgumentError(
            Format("the grid of %s holds a list, an object or null; expected texts or numbers",
                   Quoted(key)));
      }
      crossed.push_back(candidate);
      crossed.back().learner.options[key] = *text;
      crossed.back().name += Format(" %s=%s", key, *text);
    }
  }
  return crossed;
}

absl::StatusOr<std::vector<Candidate>> SpellOut(const v1::Candidate& message,
                                                const Options& on_top) {
  LearnerChoice choice{message.learner().empty() ? "auto" : message.learner(),
                       {message.options().begin(), message.options().end()}};
  // Before the name is made of them.
  for (auto& [key, value] : choice.options) {
    if (on_top.contains(key)) value = on_top.at(key);
  }
  std::vector<Candidate> candidates = {
      {message.name().empty() ? choice.ToString() : message.name(), choice}};
  // A message's map has no order.
  for (const auto& [key, values] :
       std::map<std::string, ListValue>(message.grid().begin(), message.grid().end())) {
    if (on_top.contains(key)) continue;
    ASSIGN_OR_RETURN(candidates, Cross(candidates, key, values));
  }
  for (Candidate& candidate : candidates) {
    for (const auto& [key, value] : on_top) candidate.learner.options[key] = value;
  }
  return candidates;
}

}  // namespace

TrainingSpec ToEngineSpec(const std::string& task, const v1::TrainingSpec& message) {
  TrainingSpec spec{.task = task,
                    .feature_set = message.feature_set(),
                    .targets = {message.targets().begin(), message.targets().end()},
                    .ignore = {message.ignore().begin(), message.ignore().end()},
                    .from_scratch = message.from_scratch(),
                    .start_from = message.start_from(),
                    .keep_outliers = message.keep_outliers(),
                    .direct = message.direct(),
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
  if (!message.has_study())
    spec.learner.options = {message.options().begin(), message.options().end()};
  if (message.has_seed()) spec.seed = message.seed();
  return spec;
}

absl::StatusOr<std::optional<StudySpec>> ToStudySpec(const v1::TrainingSpec& message) {
  if (!message.has_study()) return std::nullopt;
  if (!message.learner().empty()) {
    return absl::InvalidArgumentError("a study takes no learner, as each candidate names its own");
  }
  const v1::Study& asked = message.study();
  StudySpec study{.monte_carlo_runs = asked.monte_carlo_runs(),
                  .finalists = std::max(1U, asked.finalists())};
  if (!asked.noise_levels().empty())
    study.noise_levels.assign(asked.noise_levels().begin(), asked.noise_levels().end());
  const Options on_top(message.options().begin(), message.options().end());
  for (const v1::Candidate& candidate : asked.candidates()) {
    ASSIGN_OR_RETURN(std::vector<Candidate> some, SpellOut(candidate, on_top));
    std::ranges::move(some, std::back_inserter(study.candidates));
    if (study.candidates.size() <= kMostCandidates) continue;
    return absl::InvalidArgumentError(Format("the study has over %d candidates", kMostCandidates));
  }
  return study;
}

}  // namespace furrow
