#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "server/rollouts/rollouts.h"
#include "server/service/gate/call.h"

namespace furrow {

// The models, as a handler finds them. It is all that a prediction's handler is given, so none can
// wait on the store while it holds a turn. Thread-safe.
class ServedModels {
 public:
  // Both must outlive it.
  ServedModels(const Registry& registry, const Rollouts& rollouts)
      : registry_(registry), rollouts_(rollouts) {}

  // As the registry's own, for the call's owner.
  absl::StatusOr<VersionPtr> Resolve(std::string_view ref, Call& call) const;
  absl::StatusOr<VersionPtr> ResolveFor(std::string_view task, std::string_view ref,
                                        Call& call) const;

  TrialPtr TrialFor(std::string_view ref, const Version& serving) const {
    return rollouts_.For(ref, serving);
  }

 private:
  const Registry& registry_;
  const Rollouts& rollouts_;
};

}  // namespace furrow
