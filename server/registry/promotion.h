#pragma once

#include <string>

#include "engine/model/verdict.h"
#include "server/registry/registry.h"

namespace furrow {

// From the store itself, as this replica may be a moment behind.
absl::StatusOr<uint32_t> NumberOf(Store& store, const ModelRef& ref);

// A stored version, or the reason why it is refused.
absl::StatusOr<VersionPtr> LoadSound(Registry& registry, const std::string& name, uint32_t number);

// How a version stands against the one that it would replace.
struct Assessment {
  // On the same held-out rows if either was trained while the other served, and otherwise by the
  // held-out scores that each carries.
  Verdict verdict;
  bool on_same_rows = false;
  // The error that it gives for a request that the other answers; empty if none is known.
  std::string new_error;

  // The verdict's reason, and any new error.
  std::string Text() const;
};

// The verdict is unknown if the serving version does not load.
absl::StatusOr<Assessment> Assess(Registry& registry, const Version& candidate,
                                  uint32_t serving_number);

struct AliasRequest {
  std::string name;
  std::string alias;
  std::string actor;
};

// Both load the version first, so that an alias never moves to one that this replica refuses. They
// return the move that was made, and this replica has then followed it.

// FAILED_PRECONDITION if the version scored worse than the alias's present one, unless forced.
absl::StatusOr<AliasMove> Promote(Store& store, Registry& registry, const AliasRequest& request,
                                  uint32_t number, bool force);

// Unless `from` is 0, the alias must point at it.
absl::StatusOr<AliasMove> RollBack(Store& store, Registry& registry, const AliasRequest& request,
                                   uint32_t from);

}  // namespace furrow
