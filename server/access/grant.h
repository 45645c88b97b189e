#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/store/owners.h"

namespace furrow {

// A set of scopes, a bit for each.
using Scopes = uint32_t;

namespace scope {
inline constexpr Scopes kPredict = 1;
inline constexpr Scopes kIngest = 2;
inline constexpr Scopes kTrain = 4;
inline constexpr Scopes kAdmin = 8;  // which includes the others
inline constexpr Scopes kAny = kPredict | kIngest | kTrain | kAdmin;
inline constexpr Scopes kEach[] = {kPredict, kIngest, kTrain, kAdmin};
}  // namespace scope

// Both take the form "predict,ingest".
absl::StatusOr<Scopes> ParseScopes(const std::string& text);
std::string ScopeNames(Scopes scopes, const std::string& separator = ",");

// For an owner's token that states no limit: about ten of the largest datasets.
inline constexpr size_t kDefaultStoredMib = 10240;

// What a caller may do.
struct Grant {
  std::string name;  // of its token; empty where the service asks for none
  Scopes scopes = 0;
  std::string owner;
  std::optional<size_t> max_stored_mib;
  std::optional<int64_t> expire_unix_s;

  bool operator==(const Grant&) const = default;

  // PERMISSION_DENIED unless it has one of `any_of`. Nobody has one of none.
  absl::Status Check(Scopes any_of, std::string_view what) const;

  Allowance allowance() const;
};

}  // namespace furrow
