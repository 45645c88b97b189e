#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/logs/files/read.h"
#include "engine/logs/summary.h"

namespace furrow::fuzz {

// One input holds several files, with form feeds between them. The last takes any further ones.
std::vector<std::string> Parts(std::string_view input, size_t count);

// No figure is infinite or negative.
void CheckSummary(const logs::Summary& summary);

// Holds the result to what read.h promises, and summarizes its jobs. True if it is no error.
bool CheckLogs(const absl::StatusOr<logs::LogSet>& set);

}  // namespace furrow::fuzz
