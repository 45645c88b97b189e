#pragma once

namespace furrow {

// The share of a job's time spent working, where the caller gives none. ASABE D497 puts tillage
// at 70-90%.
inline constexpr double kFieldEfficiencyPct = 80;
inline constexpr double kFieldEfficiencySpreadPct = 10;

}  // namespace furrow
