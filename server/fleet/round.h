#pragma once

#include "server/fleet/arrivals.h"
#include "server/fleet/fleet_worker.h"
#include "server/fleet/timeline.h"

namespace furrow {

// What a fleet's jobs are compared with.
struct FleetModel {
  std::string ref;
  VersionPtr serving;
};

// One turn of a fleet with its worker.
class FleetRound {
 public:
  FleetRound(const FleetServices& services, tables::FleetLease& lease,
             const fields::FieldIndex& fields, FleetModel model, std::stop_token stop)
      : services_(services),
        lease_(lease),
        claimed_(lease.fleet()),
        fields_(fields),
        model_(std::move(model)),
        now_ms_(claimed_.read_ms),
        stop_(std::move(stop)) {}

  struct Outcome {
    bool more = false;      // it left work that is due
    int64_t closed_ms = 0;  // the call to finish jobs that it has seen to, if any
    absl::Status filing;    // a dataset's refusal, which holds up nothing else
  };
  absl::StatusOr<Outcome> Run(KeyCache& keys);

 private:
  // A canary may have the machine.
  VersionPtr ModelFor(const std::string& machine_id) const;
  JobSetting SettingFor(const std::string& machine_id) const;

  absl::Status AddSamples(const Arrivals::OfMachine& arrived);
  absl::Status RedoMachines();
  absl::Status PublishJobs(int64_t due_by_ms);
  absl::Status FileJobs(KeyCache& keys);

  // Many machines' changes share a transaction.
  absl::Status Queue(MachineChange change);
  absl::Status Flush();

  // Runs `step` until it returns false, or until other fleets should have their turn.
  absl::Status Repeat(const std::function<absl::StatusOr<bool>()>& step);
  // Stores the events that `change` raises along with it, and counts them once they are stored.
  using Events = std::vector<v1::FleetEvent>;
  absl::Status Write(const std::function<absl::Status(tables::FleetWrite&, Events&)>& change);
  void Count(const tables::Job& job) const;

  const FleetServices& services_;
  tables::FleetLease& lease_;
  const tables::Fleet claimed_;
  const fields::FieldIndex& fields_;
  const FleetModel model_;
  int64_t now_ms_;
  std::stop_token stop_;
  std::vector<MachineChange> queued_;
  size_t queued_rows_ = 0;
  Outcome outcome_;
};

}  // namespace furrow
