#pragma once

#include "server/rollouts/trial.h"
#include "server/service/gate/call.h"

namespace furrow {

// A prediction's part in a rollout.

// Who calls, for a canary's share: the same on each of a caller's connections.
std::string CallerKey(const Call& call);

// Whether the candidate answers. A call of several machines or sites goes by the first in
// alphabetical order, as its reply names one version.
bool GoesToCanary(const Trial& trial, const Rows& rows, const Call& call);

// Queues a copy of the rows for both versions, unless the replica is busy.
void OfferForComparison(Trial& trial, const Question& question, const Rows& rows, const Call& call);

}  // namespace furrow
