#pragma once

#include <optional>
#include <string_view>

#include "engine/tasks/fitted.h"

namespace furrow {

// An input's range over an adapted fuel model's own jobs, without those of its base; else nullopt.
// That of field_efficiency_pct is the range of their working time's share.
std::optional<ColumnRange> RangeOfOwnJobs(const Fitted& fitted, std::string_view input);

}  // namespace furrow
