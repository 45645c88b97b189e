#pragma once

#include <ostream>
#include <string>

#include "clients/cli/commands/commands.h"
#include "furrow/v1/rollout.pb.h"

namespace furrow {

// Such as "plow@2 answers 10% of the calls to plow@default, chosen by machine".
std::string RolloutHeadline(const v1::Rollout& rollout);

// The two versions side by side. As CSV, a line for each measure.
void WriteRolloutReport(const v1::Rollout& rollout, OutputFormat format, UnitSystem units,
                        std::ostream& out);

}  // namespace furrow
