#include "server/datasets/remove.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/datasets/append.h"
#include "server/datasets/stored_table.h"

namespace furrow {

absl::StatusOr<Removed> RemoveFound(
    DatasetStore& store, const DatasetRecord& dataset,
    const std::function<absl::StatusOr<FoundRows>(const DatasetRecord&)>& find) {
  FoundRows found;
  int64_t found_as_of = -1;
  return RetryWhileAborted([&]() -> absl::StatusOr<Removed> {
    ASSIGN_OR_RETURN(DatasetRecord now, Reread(store, dataset));
    // Rows that were only added meanwhile count as added afterward. So a steady flow of logged jobs
    // cannot keep a long search from ever being current.
    if (std::exchange(found_as_of, now.removals) != now.removals) {
      ASSIGN_OR_RETURN(found, find(now));
    }
    if (!found.rows.empty()) {
      ASSIGN_OR_RETURN(const Table sample, SampleWithout(store, now, found.rows));
      now.sample = EncodeTable(WithoutAbsent(sample));
      ASSIGN_OR_RETURN(now, store.Remove(now, {RowState::kRemoved, found.rows}));
    }
    return Removed{.dataset = now,
                   .removed = found.rows.size(),
                   .missing = found.missing,
                   .notes = found.notes};
  });
}

absl::StatusOr<DatasetRecord> Reread(DatasetStore& store, const DatasetRecord& dataset) {
  ASSIGN_OR_RETURN(DatasetRecord now, store.Get(dataset.name));
  if (now.id == dataset.id) return now;
  return absl::NotFoundError(Format("dataset %s was deleted meanwhile", dataset.name));
}

}  // namespace furrow
