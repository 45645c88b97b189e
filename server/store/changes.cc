#include "server/store/changes.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/store/erasures.h"

namespace furrow {

absl::Status RecordChange(sql::Transaction& transaction, const Change& change) {
  RETURN_IF_ERROR(CheckNotErased(transaction.sql, OwnerOf(change.name)));
  return transaction.sql.Run(
      "INSERT INTO furrow_changes "
      "SELECT COALESCE(MAX(id), 0) + 1, $1, $2, $3, $4, $5, $6, $7, $8 FROM furrow_changes",
      {change.name, change.action, change.alias, change.number, change.previous_number,
       sql::Bytes{change.actor}, sql::Bytes{change.note}, transaction.now_ms});
}

absl::StatusOr<std::vector<Change>> ChangeLog::List(const std::string& name, int64_t before_id,
                                                    size_t count, std::string_view owner) {
  ASSIGN_OR_RETURN(
      const sql::Rows rows,
      database_.Query(
          Format("SELECT name, action, alias, number, previous_number, actor, note, id, time_ms "
                 "FROM furrow_changes WHERE %s = $1 AND id < $2 AND name LIKE $4 ORDER BY id DESC "
                 "LIMIT $3",
                 name.empty() ? "''" : "name"),
          {name, before_id, count, NamesOf(owner)}));
  return sql::Convert(rows, [](const sql::Record& row) {
    return Change{row.Text(0),
                  row.Text(1),
                  row.Text(2),
                  static_cast<uint32_t>(row.Int(3)),
                  static_cast<uint32_t>(row.Int(4)),
                  row.Text(5),
                  row.Text(6),
                  row.Int(7),
                  row.Int(8)};
  });
}

}  // namespace furrow
