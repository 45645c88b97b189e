#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/store/changes.h"

namespace furrow {

namespace rollout_state {
inline constexpr std::string_view kRunning = "running";
inline constexpr std::string_view kStopped = "stopped";
inline constexpr std::string_view kWithdrawn = "withdrawn";
inline constexpr std::string_view kPromoted = "promoted";
inline constexpr std::string_view kSuperseded = "superseded";
}  // namespace rollout_state

inline constexpr int64_t kWholeSharePpm = 1'000'000;

// A version on trial beside the one that an alias points at. A name keeps only its latest.
struct RolloutRecord {
  bool running() const { return state == rollout_state::kRunning; }
  bool is_canary() const { return share_ppm > 0; }

  std::string name;
  std::string alias;
  uint32_t serving = 0;
  uint32_t candidate = 0;
  int64_t share_ppm = 0;  // of the alias's calls that the candidate answers
  std::string sticky_by;

  // Set by the store.
  int64_t id = 0;
  std::string state;
  int64_t create_ms = 0;
  int64_t end_ms = 0;
  std::string tally;  // a store.RolloutTally; left out of lists
};

absl::StatusOr<std::optional<RolloutRecord>> FindRollout(sql::Session& session,
                                                         const std::string& name);
absl::StatusOr<std::vector<RolloutRecord>> RunningRollouts(sql::Session& session);

// Begins the rollout, or gives the running one of the same versions its share and stickiness.
absl::Status StartRolloutIn(sql::Transaction& transaction, const RolloutRecord& asked,
                            const std::string& actor);

// Does nothing unless that very rollout is running. The state is "stopped" or "withdrawn".
absl::Status EndRolloutIn(sql::Transaction& transaction, const RolloutRecord& rollout,
                          std::string_view state, const std::string& actor,
                          const std::string& note);

// Ends the alias's rollout, if it has one, as the alias now points at `number`; 0 for nowhere.
absl::Status EndRolloutOfAliasIn(sql::Transaction& transaction, const std::string& name,
                                 const std::string& alias, uint32_t number);

// The next three are for Database::WriteApart, in this order. The first locks the rollout, and
// gives nullopt if it has ended.
absl::StatusOr<std::optional<std::string>> LockTally(sql::Session& session,
                                                     const RolloutRecord& rollout);
// False if the rollout has counted that truth before.
absl::StatusOr<bool> NoteTruth(sql::Session& session, const std::string& name, int64_t truth);
absl::Status SaveTally(sql::Session& session, const std::string& name, std::string_view tally);

absl::Status ForgetTruths(sql::Session& session, const std::string& name);

}  // namespace furrow
