#include "server/upkeep/tend.h"

#include "server/threads/periodic.h"
#include "server/upkeep/erase.h"
#include "server/upkeep/prune.h"

namespace furrow {

absl::Status TendStore(Store& store, int keep_history_days, const MayGoOn& may_go_on) {
  // A full disk can stop the first, and the others make room.
  absl::Status status = ResumeErasures(store.database, may_go_on);
  if (absl::IsUnavailable(status)) return status;
  status.Update(PruneHistory(store.database, keep_history_days, may_go_on));
  status.Update(RepeatStep([&] { return SweepSomeBlobs(store.database); }, may_go_on).status());
  return status;
}

std::jthread StartTending(Store& store, int keep_history_days) {
  return std::jthread([&store, keep_history_days](const std::stop_token& stop) {
    const auto may_go_on = [&] {
      return stop.stop_requested() ? absl::CancelledError("it was stopped") : absl::OkStatus();
    };
    do {
      // The database logs its own faults.
      TendStore(store, keep_history_days, may_go_on).IgnoreError();
    } while (Pause(stop, std::chrono::minutes(1)));
  });
}

}  // namespace furrow
