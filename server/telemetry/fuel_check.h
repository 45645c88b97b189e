#pragma once

#include "furrow/v1/job_summary.pb.h"
#include "server/metrics/call_record.h"

namespace furrow {

// Training and the live error weigh jobs alike, and a shorter one's rate is noise.
inline constexpr double kShortestJobS = 60;

// Adds the fuel that the model expects of the job, and the limits of an alert; or a warning that
// says why it cannot. `resolution_l` is the measurement's, by which the limits are wider.
void ExpectFuel(const Version& model, double alert_level_pct, double resolution_l,
                v1::JobSummary* summary);

// For a finished job. A sensor fault raises none, as its fuel is not to be believed.
void RaiseAlert(v1::JobSummary* summary);

// What a finished job tells of its model's health.
AnswerCounts AnswersOf(const v1::JobSummary& summary);

}  // namespace furrow
