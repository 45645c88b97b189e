#pragma once

#include "engine/fleet/find_jobs.h"
#include "server/fleet/tables/jobs.h"
#include "server/fleet/tables/machines.h"
#include "server/registry/version.h"

// From a machine's samples to the jobs that the store should hold. Nothing here touches the store.
namespace furrow {

// A job that has ended is published once it has not changed for this long, so that a log which
// comes in many batches makes one event and not a revision for each.
inline constexpr int64_t kQuietMs = 15'000;

// What a machine's jobs depend on, besides its samples.
struct JobSetting {
  const fields::FieldIndex& fields;
  VersionPtr model;
  double alert_level_pct;
  int64_t now_ms;
};

struct MachineJob {
  fleet::FoundJob found;
  v1::Machine entry;         // the one that held
  bool engine_seen = false;  // some sample shows that the engine ran
};

// A new entry of the machine ends a job. Tank levels in percent become liters in `samples`. Jobs
// before `from_ms` may be left out.
std::vector<MachineJob> FindMachineJobs(std::span<logs::Sample> samples,
                                        const tables::Machine& machine, const JobSetting& setting,
                                        int64_t from_ms);

struct JobChanges {
  tables::Jobs saved;
  tables::Jobs deleted;
};

// What makes the stored jobs of some time into those found in it. A job keeps its id unless it was
// split or joined. One that nobody has heard of is then deleted, and any other is superseded.
JobChanges Reconcile(tables::Jobs stored, std::span<const MachineJob> found, int64_t machine_key,
                     const JobSetting& setting);

}  // namespace furrow
