#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "furrow/server/store.pb.h"
#include "server/metrics/call_record.h"

namespace furrow {

using Tally = stored::RolloutTally;

// What one version makes of a call or of a logged job.
struct TrialAnswers {
  Results results{0};
  // By what was measured: a job, or a site on one day. Its depths err together, so they count once.
  std::map<std::string, std::vector<Truth>> truths;
};

// Puts the same rows to any version. The results mean nothing if `abandoned` has held.
using TrialQuery =
    std::function<TrialAnswers(const Model&, const std::function<bool()>& abandoned)>;

// What a replica has seen of a rollout, and has yet to add to the store's tally.
struct TrialFindings {
  void Add(const TrialFindings& more);

  Tally calls;
  // Apart, by the hash of what was measured, as it may have been counted before.
  std::map<int64_t, Tally> truths;
};

// Asks both versions on this thread. Empty if `abandoned` held.
TrialFindings Compare(const TrialQuery& ask, const Model& serving, const Model& candidate,
                      bool candidate_first, const std::function<bool()>& abandoned);

// The same on every replica, and in every release.
uint64_t StableHash(std::string_view text);

// The processor time that this thread has used.
double ThreadSeconds();

}  // namespace furrow
