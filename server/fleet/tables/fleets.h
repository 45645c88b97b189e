#pragma once

#include <chrono>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "server/store/owners.h"
#include "server/store/sql/database.h"

namespace furrow::tables {

inline constexpr int64_t kNever = std::numeric_limits<int64_t>::max();
inline constexpr int64_t kDayMs = 86'400'000;

// docs/reference/fleet.md states the same.
inline constexpr int64_t kDefaultKeepDays = 30;
inline constexpr int64_t kMaxKeepDays = 3660;
inline constexpr int64_t kMaxMachines = 200'000;
inline constexpr int64_t kMaxFleetsOfOwner = 10'000;

struct Fleet {
  // Takes the fleet from its worker, who may have read what has now changed, and calls for another.
  void Interrupt() {
    lease.clear();
    lease_end_ms = due_ms = 0;
  }

  int64_t id = 0;
  std::string name;
  std::string owner;
  std::string model;
  int64_t keep_days = 0;
  int64_t machines = 0;
  int64_t fields = 0;
  int64_t fields_version = 0;
  int64_t bytes = 0;  // without the inbox
  int64_t last_event = 0;
  bool rated = false;  // its fuel dataset takes only jobs with a rated power
  // When it was last asked to finish its jobs, and the last such time that has been seen to.
  int64_t close_ms = 0;
  int64_t closed_ms = 0;
  int64_t delete_ms = 0;  // a deleted fleet's row stays until all else of it has gone
  int64_t due_ms = 0;     // when it needs a worker, even if no samples come
  std::string lease;
  int64_t lease_end_ms = 0;  // no worker takes it sooner, whether or not one has it
  std::string error;

  int64_t read_ms = 0;  // when this was read, by the database's clock
};

// A transaction that holds a fleet's row. What it changes in `fleet` is saved with it.
struct FleetWrite {
  sql::Session& sql;
  Fleet fleet;
  int64_t inbox_bytes = 0;  // by which the inbox has grown
};
using FleetChange = std::function<absl::Status(FleetWrite&)>;

// NOT_FOUND if there is none.
absl::StatusOr<Fleet> GetFleet(sql::Database& database, const std::string& name);
absl::StatusOr<Fleet> GetOrMakeFleet(sql::Database& database, const std::string& name);
absl::StatusOr<std::vector<Fleet>> ListFleets(sql::Database& database,
                                              const std::string& after_name, size_t count,
                                              std::string_view owner);

// For a caller. NOT_FOUND if the fleet has been deleted. One that grows must keep its allowance.
absl::StatusOr<Fleet> ChangeFleet(sql::Database& database, const Fleet& fleet,
                                  const Allowance& allowance, const FleetChange& change);

// Counts toward the owner's allowance. It is a transaction's last write, as others may wait for it.
absl::Status AddFleetBytes(sql::Session& session, const std::string& owner, int64_t bytes);

// A worker's hold on a fleet. Each write is checked against it and renews it, so a worker that
// wakes up after a takeover can change nothing.
class FleetLease {
 public:
  // A fleet with work to do. Owners take turns, and so do the fleets of each. A spare worker takes
  // none of an owner that another worker is serving.
  static absl::StatusOr<std::optional<FleetLease>> Claim(sql::Database& database,
                                                         std::chrono::milliseconds term,
                                                         bool spare = false);

  // As of the latest write.
  const Fleet& fleet() const { return fleet_; }
  sql::Database& database() const { return *database_; }

  // Whether it is time for a write, if only to keep the lease.
  bool NeedsRenewal() const { return sql::Clock::now() - renewed_ > term_ / 4; }

  // Each fails as IsLeaseLost says, if it is.
  absl::Status Renew() {
    return Write([](FleetWrite& /*write*/) { return absl::OkStatus(); });
  }
  absl::Status Write(const FleetChange& change);
  absl::Status WriteIn(sql::Transaction& transaction, const FleetChange& change);

 private:
  FleetLease(sql::Database& database, Fleet fleet, std::chrono::milliseconds term)
      : database_(&database), fleet_(std::move(fleet)), term_(term) {}

  sql::Database* database_;
  Fleet fleet_;
  std::chrono::milliseconds term_;
  sql::Clock::time_point renewed_ = sql::Clock::now();
};

// Hides the fleet and frees its name at once. Its rows are left for PurgeSome.
absl::StatusOr<Fleet> MarkDeleted(sql::Database& database, const Fleet& fleet);

// Deletes some of a deleted fleet's rows, but not its own. False if there were none.
absl::StatusOr<bool> PurgeSome(FleetWrite& write);
absl::Status DropFleet(FleetWrite& write);

}  // namespace furrow::tables
