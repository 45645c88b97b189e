#include "server/store/owners.h"

#include <utility>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/erasures.h"

namespace furrow {

std::string_view OwnerOf(std::string_view name) {
  const size_t dot = name.find('.');
  return dot == std::string_view::npos ? "" : name.substr(0, dot);
}

std::string NamesOf(std::string_view owner) {
  return owner == kAnyOwner ? "%" : Format("%s.%%", owner);
}

absl::Status AddStoredBytes(sql::Session& session, std::string_view owner, int64_t bytes) {
  // Taking away makes no row, so it cannot bring an erased name back.
  if (bytes < 0) {
    return session.Run("UPDATE furrow_owners SET stored_bytes = stored_bytes + $2 WHERE owner = $1",
                       {owner, bytes});
  }
  RETURN_IF_ERROR(CheckNotErased(session, owner));
  return session.Run(
      "INSERT INTO furrow_owners (owner, stored_bytes) VALUES ($1, $2) ON CONFLICT (owner) "
      "DO UPDATE SET stored_bytes = furrow_owners.stored_bytes + $2",
      {owner, bytes});
}

absl::Status CheckAllowance(sql::Session& session, const Allowance& allowance) {
  if (!allowance.most_bytes) return absl::OkStatus();
  ASSIGN_OR_RETURN(
      const sql::Rows sum,
      session.Query(
          Format("SELECT CAST(SUM(stored_bytes) AS BIGINT) FROM (SELECT owner, stored_bytes FROM "
                 "furrow_owners UNION ALL SELECT owner, stored_bytes FROM furrow_fleet_bytes) "
                 "AS counts WHERE %s = $1",
                 allowance.owner == kAnyOwner ? "''" : "owner"),
          {allowance.owner}));
  const int64_t bytes = sum[0].Int(0);
  if (std::cmp_less_equal(bytes, *allowance.most_bytes)) return absl::OkStatus();
  constexpr double kMib = 1 << 20;
  return absl::ResourceExhaustedError(
      Format("the store would hold %.2f MiB under this token's names, and the token allows %g; "
             "have datasets, versions or fleets deleted. Nothing was stored.",
             bytes / kMib, *allowance.most_bytes / kMib));
}

}  // namespace furrow
