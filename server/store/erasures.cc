#include "server/store/erasures.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/digest.h"
#include "server/store/work_scope.h"

namespace furrow {
namespace {

int64_t LockOf(std::string_view owner) {
  return std::stoll(HexSha256(owner).substr(0, 15), nullptr, /*base=*/16);
}

}  // namespace

std::string OwnerTag(std::string_view owner) { return HexSha256(owner).substr(0, 8); }

// The receipt's age is by the database's clock, and the work's by ours, read before and after. Both
// are cut to milliseconds. Work that may have begun before the erasure ended is refused.
absl::Status CheckNotErased(sql::Session& session, std::string_view owner) {
  static const std::string kSelect = Format(
      "SELECT owner, {now_ms} - create_ms FROM furrow_erasures WHERE owner = $2 OR %s ORDER BY 2",
      kReceiptOfTag);
  constexpr std::chrono::milliseconds kRounding = kErasureEndDoubt / 3;
  constexpr int kMostLooks = 4;
  const auto refusal = [&](const char* state) {
    return absl::FailedPreconditionError(
        Format("the owner %s %s, so nothing was stored", owner, state));
  };
  if (owner.empty()) return absl::OkStatus();
  for (int look = 0; look < kMostLooks; ++look) {
    const std::optional<std::chrono::milliseconds> age_before = WorkScope::Age();
    ASSIGN_OR_RETURN(const sql::Rows found, session.Query(kSelect, {OwnerTag(owner), owner}));
    for (const auto& row : found) {
      if (row.Text(0) == owner) return refusal("is being erased");
    }
    if (found.empty() || !age_before) return absl::OkStatus();
    const std::chrono::milliseconds ended_ago(found[0].Int(1));
    if (WorkScope::Age() <= ended_ago - kRounding) return absl::OkStatus();
    if (*age_before >= ended_ago - 2 * kRounding) break;
    // The statement took too long to tell which came first.
  }
  return refusal("was erased during this call");
}

absl::Status CheckNotErasedApart(const sql::Database& database, sql::Session& session,
                                 std::string_view owner) {
  // Two statements, since one would not see an erasure that began just before it had the lock.
  const std::string& share_lock = database.backend().dialect.share_lock;
  if (!owner.empty() && !share_lock.empty()) {
    RETURN_IF_ERROR(session.Run(share_lock, {LockOf(owner)}));
  }
  return CheckNotErased(session, owner);
}

absl::Status AwaitWritesApart(sql::Database& database, std::string_view owner) {
  const std::string& take_lock = database.backend().dialect.take_lock;
  if (take_lock.empty()) return absl::OkStatus();
  return database.WriteApart([&](sql::Transaction& transaction) {
    return transaction.sql.Run(take_lock, {LockOf(owner)});
  });
}

}  // namespace furrow
