#include "engine/tasks/fuel/own_jobs.h"

#include "engine/data/vocabulary.h"
#include "engine/tasks/fuel/stages.h"

namespace furrow {

std::optional<ColumnRange> RangeOfOwnJobs(const Fitted& fitted, std::string_view input) {
  const bool share = input == quantity::kFieldEfficiency.name;
  const ColumnRange* stored = fitted.Derived(OwnRangeName(share ? kWorkingShareRange : input));
  if (stored == nullptr) return std::nullopt;
  ColumnRange range = *stored;
  if (share) {
    range.min *= 100;
    range.max *= 100;
  }
  return range;
}

}  // namespace furrow
