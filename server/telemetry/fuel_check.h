#pragma once

#include "engine/logs/summary.h"
#include "furrow/v1/job_summary.pb.h"
#include "server/rollouts/comparison.h"

namespace furrow {

// Training and the live error weigh jobs alike, and a shorter one's rate is noise.
inline constexpr double kShortestJobS = 60;

inline double RunningTimeS(const v1::JobSummary& job) {
  return job.total_time_s() - job.engine_off_time_s();
}

// Adds the fuel or the energy that the model expects of the job, and the limits of an alert, which
// are wider by the measurement's resolution; or a warning that says why it cannot.
void ExpectFuel(const Version& model, double alert_level_pct, const logs::Summary& measured,
                v1::JobSummary* summary);

// Only a loss raises one before the job has ended, or despite a sensor fault.
void RaiseAlert(bool ended, v1::JobSummary* summary);

// What a finished job tells of its model's health.
AnswerCounts AnswersOf(const v1::JobSummary& summary);

// The same for the versions on trial.
TrialQuery TrialQueryOf(v1::JobSummary summary);

}  // namespace furrow
