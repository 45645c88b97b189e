#include "server/upkeep/erase.h"

#include "engine/data/text.h"
#include "server/store/blobs.h"
#include "server/store/changes.h"
#include "server/store/erasures.h"
#include "server/upkeep/mentions.h"
#include "server/upkeep/owned_rows.h"

namespace furrow {
namespace {

using ErasureStage = ErasureRecord::Stage;

// Replicas drop the owner's models when they see this line. It also comes before the owner's own
// lines are deleted, so that none of those is the latest.
absl::StatusOr<bool> Announce(const ErasureRecord& erasure) {
  ASSIGN_OR_RETURN(const ErasureRecord::State state, erasure.Read());
  if (state.progress.actor.empty()) return false;
  return erasure.Write([](sql::Transaction& transaction, ErasureProgress& progress) {
    if (progress.actor.empty()) return absl::OkStatus();
    return RecordChange(transaction,
                        {.action = kEraseAction, .actor = std::exchange(progress.actor, "")});
  });
}

// Each can be done again at any time, so a crash needs no record of where it was.
std::vector<UpkeepStep> StepsOf(const ErasureRecord& erasure) {
  std::vector<UpkeepStep> steps;
  const auto add_rows = [&](std::span<const OwnedRows> tables) {
    for (const OwnedRows& rows : tables) {
      steps.emplace_back([&erasure, &rows] { return DeleteSomeRows(erasure, rows); });
    }
  };
  steps.emplace_back([&] { return DeleteSomeJobs(erasure, /*only_unfinished=*/true); });
  add_rows(RowsOfModels());
  steps.emplace_back([&] { return Announce(erasure); });
  steps.emplace_back([&] { return DeleteSomeJobs(erasure, /*only_unfinished=*/false); });
  steps.emplace_back([&] { return ClearSomeFleetModels(erasure); });
  add_rows(OtherOwnedRows());
  steps.emplace_back([&] { return GiveUpStagedBlobs(erasure.database(), erasure.owner()); });
  return steps;
}

// Deletes until a whole pass finds nothing. The owner's own writes are refused meanwhile, but an
// operator's may still refer to what has yet to go.
absl::Status DeleteEverything(const ErasureRecord& erasure, const MayGoOn& may_go_on) {
  sql::Database& database = erasure.database();
  RETURN_IF_ERROR(AwaitWritesApart(database, erasure.owner()));
  const std::vector<UpkeepStep> steps = StepsOf(erasure);
  for (bool found = true; std::exchange(found, false);) {
    for (const UpkeepStep& step : steps) {
      ASSIGN_OR_RETURN(const bool any, RepeatStep(step, may_go_on));
      found = found || any;
    }
  }
  RETURN_IF_ERROR(RepeatStep([&] { return SweepSomeBlobs(database); }, may_go_on).status());
  return erasure.Advance(ErasureStage::kRunning);
}

absl::Status FinishErasure(const ErasureRecord& erasure, const MayGoOn& may_go_on) {
  ASSIGN_OR_RETURN(ErasureRecord::State state, erasure.Read());
  if (state.stage == ErasureStage::kRunning) {
    RETURN_IF_ERROR(DeleteEverything(erasure, may_go_on));
    ASSIGN_OR_RETURN(state, erasure.Read());
  }
  if (state.stage != ErasureStage::kDeleted) return absl::OkStatus();
  RETURN_IF_ERROR(may_go_on());
  RETURN_IF_ERROR(erasure.database().Scrub());
  return erasure.Advance(ErasureStage::kDeleted);
}

// Whatever is stored of an owner has a row in one of these tables.
absl::StatusOr<bool> HasAnything(const ErasureRecord& erasure) {
  for (const std::span<const OwnedRows> tables : {RowsOfModels(), OtherOwnedRows()}) {
    for (const OwnedRows& rows : tables) {
      ASSIGN_OR_RETURN(const bool any, HasRows(erasure, rows));
      if (any) return true;
    }
  }
  return GiveUpStagedBlobs(erasure.database(), erasure.owner());
}

}  // namespace

absl::StatusOr<v1::EraseOwnerResponse> Erase(sql::Database& database, const std::string& owner,
                                             const std::string& actor, const MayGoOn& may_go_on) {
  if (owner.empty()) return absl::InvalidArgumentError("there is no owner to erase");
  const ErasureRecord erasure(database, owner);
  ASSIGN_OR_RETURN(const ErasureRecord::State before, erasure.Read());
  ASSIGN_OR_RETURN(const bool stored, HasAnything(erasure));
  // With nothing stored, a first erasure must still scrub what was deleted earlier.
  if (stored || before.stage == ErasureStage::kNone) {
    RETURN_IF_ERROR(erasure.Begin(actor.empty() ? "unknown" : actor));
  } else if (before.stage == ErasureStage::kReported) {
    RETURN_IF_ERROR(erasure.Renew());
    return v1::EraseOwnerResponse();
  }
  RETURN_IF_ERROR(FinishErasure(erasure, may_go_on));
  ASSIGN_OR_RETURN(const ErasureRecord::State after, erasure.Read());
  RETURN_IF_ERROR(may_go_on());
  RETURN_IF_ERROR(erasure.Advance(ErasureStage::kScrubbed));
  return after.progress.removed;
}

absl::Status ResumeErasures(sql::Database& database, const MayGoOn& may_go_on) {
  ASSIGN_OR_RETURN(const std::vector<std::string> owners, StalledErasures(database));
  absl::Status status;
  for (const std::string& owner : owners)
    status.Update(FinishErasure({database, owner}, may_go_on));
  RETURN_IF_ERROR(status);
  return TendReceipts(database);
}

}  // namespace furrow
