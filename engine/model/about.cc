#include "engine/model/about.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "engine/data/text.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

constexpr char kHoldsRowsLimit[] =
    "Its file holds the inputs of training rows. Share it only with those who may read them.";

// Such as "auto, which chose a blend of gp 60%, forest 40%".
std::string DescribeLearner(const LearnerChoice& learner, const artifact::Parameters& parameters) {
  constexpr size_t kMostTold = 8;
  std::vector<std::string> choices;
  for (const artifact::Stage& stage : parameters.stages()) {
    if (stage.choice().empty() || choices.size() == kMostTold) continue;
    choices.push_back(parameters.stages_size() == 1
                          ? stage.choice()
                          : Format("%s (%s)", stage.choice(), stage.name()));
  }
  if (choices.empty()) return learner.ToString();
  return Format("%s, which chose %s", learner.ToString(), absl::StrJoin(choices, "; "));
}

bool HoldsRows(const artifact::Stage& stage) {
  return std::ranges::any_of(stage.predictors(),
                             [](const auto& one) { return one.kernel().holds_rows(); });
}

}  // namespace

artifact::About MakeAbout(const TrainingSpec& spec, const artifact::Parameters& parameters,
                          const artifact::About* base) {
  artifact::About about;
  about.set_description(spec.description);
  about.mutable_limits()->Assign(spec.limits.begin(), spec.limits.end());
  about.mutable_credits()->Assign(spec.credits.begin(), spec.credits.end());
  about.set_license(spec.license);
  about.set_learner(DescribeLearner(spec.learner, parameters));
  if (std::ranges::any_of(parameters.stages(), HoldsRows)) about.add_limits(kHoldsRowsLimit);
  if (base == nullptr) return about;

  const std::string start =
      spec.StartsFromBuiltin() ? "the built-in" : "the model " + spec.start_from;
  if (spec.description.empty()) {
    about.set_description(spec.StartsFromBuiltin()
                              ? Format("The built-in %s model, adapted.", spec.task)
                              : Format("The model %s, adapted.", spec.start_from));
  }
  for (const std::string& limit : base->limits())
    about.add_limits(Format("From %s, on which this model builds: %s", start, limit));
  for (const std::string& credit : base->credits()) {
    if (std::ranges::count(spec.credits, credit) == 0) about.add_credits(credit);
  }
  if (spec.license.empty()) about.set_license(base->license());
  if (!base->license().empty() && about.license() != base->license()) {
    about.set_license(
        Format("%s; what it holds of %s is under %s", spec.license, start, base->license()));
  }
  return about;
}

// A model that embeds such a one has the limit too, at the end of a longer sentence.
bool HoldsTrainingRows(const artifact::About& about) {
  return std::ranges::any_of(
      about.limits(), [](const std::string& limit) { return limit.ends_with(kHoldsRowsLimit); });
}

}  // namespace furrow
