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

// For the end of a write, which RESOURCE_EXHAUSTED then undoes.
absl::Status CheckAllowance(sql::Session& session, const Allowance& allowance);

}  // namespace furrow
