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

absl::Status CheckNotErased(sql::Session& session, std::string_view owner) {
  static const std::string kSelect = Format(
      "SELECT owner FROM furrow_erasures WHERE owner = $2 OR %s AND $3 >= 0 AND "
      "create_ms > {now_ms} - $3",
      kReceiptOfTag);
  if (owner.empty()) return absl::OkStatus();
  const int64_t age_ms = WorkScope::Age().value_or(std::chrono::milliseconds(-1)).count();
  ASSIGN_OR_RETURN(const sql::Rows found, session.Query(kSelect, {OwnerTag(owner), owner, age_ms}));
  if (found.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      Format("the owner %s %s, so nothing was stored", owner,
             found[0].Text(0) == owner ? "is being erased" : "was erased during this call"));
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
