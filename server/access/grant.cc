#include "server/access/grant.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

// In the order of their bits.
constexpr std::string_view kScopeNames[] = {"predict", "ingest", "train", "admin"};

}  // namespace

absl::StatusOr<Scopes> ParseScopes(const std::string& text) {
  Scopes scopes = 0;
  for (const std::string& word : std::vector<std::string>(absl::StrSplit(text, ','))) {
    const auto* found = std::ranges::find(kScopeNames, word);
    if (found == std::end(kScopeNames)) {
      return absl::InvalidArgumentError(
          Format("%s is not a scope; expected any of %s", Quoted(word), Listed(kScopeNames)));
    }
    scopes |= 1U << (found - kScopeNames);
  }
  return scopes;
}

std::string ScopeNames(Scopes scopes, const std::string& separator) {
  std::vector<std::string> names;
  for (size_t bit = 0; bit < std::size(kScopeNames); ++bit) {
    if ((scopes >> bit & 1) != 0) names.emplace_back(kScopeNames[bit]);
  }
  return absl::StrJoin(names, separator);
}

absl::Status Grant::Check(Scopes any_of, std::string_view what) const {
  if (any_of == 0) return absl::PermissionDeniedError(Format("no rule allows %s", what));
  if ((scopes & (any_of | scope::kAdmin)) != 0) return absl::OkStatus();
  return absl::PermissionDeniedError(Format("%s needs the scope %s, and token %s has %s", what,
                                            ScopeNames(any_of, " or "), name, ScopeNames(scopes)));
}

Allowance Grant::allowance() const {
  if (owner.empty() && !max_stored_mib) return {};
  return {owner, max_stored_mib.value_or(kDefaultStoredMib) << 20};
}

}  // namespace furrow
