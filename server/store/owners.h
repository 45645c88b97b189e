#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/store/sql/connection.h"

namespace furrow {

// Where an owner narrows what is seen, this one sees everything.
inline constexpr std::string_view kAnyOwner;

// The OWNER of OWNER.NAME; empty if the name has none.
std::string_view OwnerOf(std::string_view name);

inline bool Owns(std::string_view owner, std::string_view name) {
  return owner == kAnyOwner || owner == OwnerOf(name);
}

// The same for SQL's LIKE. No owner holds one of its wildcards.
std::string NamesOf(std::string_view owner);

// How much a caller may have in the store.
struct Allowance {
  std::string owner;
  std::optional<size_t> most_bytes;  // of all that is stored under the owner's names
};

// What the record of an upload or a job counts for, so that empty ones are not free. No caller can
// delete a job, so each counts only for as long as its dataset lasts, or until it is pruned.
inline constexpr int64_t kRecordBytes = 256;

// Every write that adds or deletes says so here, so that none has to sum up an owner's names.
// Adding is refused for an owner that is being erased.
absl::Status AddStoredBytes(sql::Session& session, std::string_view owner, int64_t bytes);

// For the end of a write, which RESOURCE_EXHAUSTED then undoes.
absl::Status CheckAllowance(sql::Session& session, const Allowance& allowance);

}  // namespace furrow
