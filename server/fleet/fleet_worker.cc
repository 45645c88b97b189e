#include "server/fleet/fleet_worker.h"

#include <malloc.h>
#include <spdlog/spdlog.h>

#include "engine/tasks/task.h"
#include "server/fleet/round.h"
#include "server/store/attempts.h"
#include "server/threads/periodic.h"

namespace furrow {
namespace {

using tables::FleetLease;

constexpr std::chrono::milliseconds kIdlePause(250);
constexpr std::chrono::milliseconds kSparePause(2000);

// A round finds each open job again, however few samples have come. So a fleet that has caught up
// rests for some times as long as its round took, but not for so long that its jobs are late.
constexpr int64_t kRestPerWork = 9;
constexpr int64_t kLongestRestMs = 10'000;

constexpr int64_t kRetryMs = 5'000;
constexpr int64_t kRetryFilingMs = 60'000;

// Deletes a step's worth of a deleted fleet, and lets go of it.
absl::Status Purge(FleetLease& lease) {
  return lease.Write([](tables::FleetWrite& write) -> absl::Status {
    tables::Fleet& fleet = write.fleet;
    ASSIGN_OR_RETURN(const bool any, tables::PurgeSome(write));
    fleet.lease.clear();
    fleet.lease_end_ms = fleet.read_ms;
    fleet.due_ms = any ? 0 : fleet.delete_ms;
    return any || fleet.read_ms < fleet.delete_ms ? absl::OkStatus() : tables::DropFleet(write);
  });
}

absl::Status Release(FleetLease& lease, const FleetRound::Outcome& outcome, int64_t began_ms) {
  return lease.Write([&](tables::FleetWrite& write) -> absl::Status {
    tables::Fleet& fleet = write.fleet;
    ASSIGN_OR_RETURN(const tables::Jobs next,
                     tables::JobsDueBy(write.sql, fleet, tables::kNever, 1));
    ASSIGN_OR_RETURN(fleet.due_ms, tables::NextExpiry(write.sql, fleet));
    if (!next.empty()) fleet.due_ms = std::min(fleet.due_ms, next[0].due_ms);
    if (!outcome.filing.ok()) fleet.due_ms = std::min(fleet.due_ms, fleet.read_ms + kRetryFilingMs);
    fleet.closed_ms = std::max(fleet.closed_ms, outcome.closed_ms);
    fleet.error = std::string(outcome.filing.message());
    fleet.lease.clear();
    fleet.lease_end_ms = fleet.read_ms;
    if (outcome.more || (fleet.close_ms > fleet.closed_ms && outcome.filing.ok())) {
      fleet.due_ms = 0;
    } else {
      fleet.lease_end_ms += std::min(kLongestRestMs, kRestPerWork * (fleet.read_ms - began_ms));
    }
    return absl::OkStatus();
  });
}

// If this fails too, the lease runs out.
void GiveUp(FleetLease& lease, const absl::Status& cause) {
  const bool passing = IsLeaseLost(cause) || absl::IsUnavailable(cause);
  if (!passing) spdlog::error("fleet {}: {}", lease.fleet().name, std::string(cause.message()));
  const auto let_go = [&](tables::FleetWrite& write) {
    write.fleet.lease.clear();
    write.fleet.lease_end_ms = write.fleet.read_ms + (passing ? 0 : kRetryMs);
    if (!passing) write.fleet.error = std::string(cause.message());
    return absl::OkStatus();
  };
  lease.Write(let_go).IgnoreError();
}

absl::StatusOr<FleetModel> ModelOfFleet(const Registry& registry, const tables::Fleet& fleet) {
  // A model that was deleted, or is of another task, must not cost the fleet its jobs.
  for (const std::string& ref : {fleet.model, fleet.name}) {
    if (ref.empty()) continue;
    absl::StatusOr<VersionPtr> model = registry.ResolveFor(task_name::kFuel, ref, fleet.owner);
    if (model.ok()) return FleetModel{ref, *std::move(model)};
    if (absl::IsUnavailable(model.status())) return model.status();
  }
  ASSIGN_OR_RETURN(VersionPtr builtin, registry.ResolveFor(task_name::kFuel, "", fleet.owner));
  return FleetModel{"", std::move(builtin)};
}

}  // namespace

bool FleetWorker::RunRound(const std::stop_token& stop) {
  if (const uint64_t now = services_.registry.stored().erasures();
      std::exchange(erasures_, now) != now) {
    fields_ = FieldCache();
    keys_ = KeyCache();
  }
  // The thread that follows the store reports its faults.
  std::optional<FleetLease> claim =
      FleetLease::Claim(services_.store.database, services_.lease_term, services_.spare)
          .value_or(std::nullopt);
  if (!claim) return false;
  FleetLease& lease = *claim;
  const auto run = [&]() -> absl::Status {
    if (lease.fleet().delete_ms != 0) return Purge(lease);
    const int64_t began_ms = lease.fleet().read_ms;
    ASSIGN_OR_RETURN(const FleetModel model, ModelOfFleet(services_.registry, lease.fleet()));
    ASSIGN_OR_RETURN(const fields::FieldIndex* fields, fields_.Of(lease));
    ASSIGN_OR_RETURN(const FleetRound::Outcome outcome,
                     FleetRound(services_, lease, *fields, model, stop).Run(keys_));
    return Release(lease, outcome, began_ms);
  };
  try {
    if (const absl::Status status = run(); !status.ok()) GiveUp(lease, status);
  } catch (const std::exception& error) {
    GiveUp(lease, absl::InternalError(error.what()));
  }
  return true;
}

std::jthread StartFleetWorker(FleetServices services) {
  return std::jthread([services](const std::stop_token& stop) {
    FleetWorker worker(services);
    bool worked = false;
    while (!stop.stop_requested()) {
      const bool worked_before = std::exchange(worked, worker.RunRound(stop));
      if (worked) continue;
      if (worked_before) malloc_trim(0);  // glibc would keep what the largest round took
      Pause(stop, services.spare ? kSparePause : kIdlePause);
    }
  });
}

}  // namespace furrow
