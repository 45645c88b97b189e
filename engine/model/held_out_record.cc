#include "engine/model/held_out_record.h"

#include <algorithm>
#include <numeric>

#include "engine/data/vocabulary.h"
#include "engine/model/fingerprint.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

std::vector<uint64_t> FingerprintsFor(const artifact::HeldOut& record, const TrainingRows& rows) {
  std::vector<const Column*> columns;
  for (const std::string& name : record.columns()) {
    if (const Column* column = rows.Find(name)) columns.push_back(column);
  }
  return Fingerprints(columns, rows.table.size());
}

bool HoldsTogether(const artifact::HeldOut& record) {
  const auto complete = [&](const auto& target) {
    return target.predictions_size() == record.held_out_size();
  };
  return !record.columns().empty() && std::ranges::all_of(record.targets(), complete);
}

}  // namespace

std::string RecordHeldOut(const TrainingRows& rows, const Split& split,
                          const LineValues& predicted) {
  artifact::HeldOut record;
  for (const Column& column : rows.table.columns()) {
    // A row that is given another id is still the row that was trained on.
    if (column.name != quantity::kId.name) record.add_columns(column.name);
  }
  for (const std::string& target : rows.targets) record.add_targets()->set_name(target);
  const std::vector<uint64_t> fingerprints = FingerprintsFor(record, rows);
  std::vector<size_t> lines(fingerprints.size());
  std::iota(lines.begin(), lines.end(), 0);
  // Of equal lines the first counts, so one that was never held out goes before the others.
  std::ranges::stable_sort(lines, {}, [&](size_t line) {
    return std::pair(fingerprints[line], split.fold_of_line[line]);
  });
  for (size_t i = 0; i < lines.size(); ++i) {
    const size_t line = lines[i];
    if (i > 0 && fingerprints[line] == fingerprints[lines[i - 1]]) continue;
    if (split.fold_of_line[line] == Split::kNeverHeldOut) {
      record.add_never_held_out(fingerprints[line]);
      continue;
    }
    record.add_held_out(fingerprints[line]);
    for (int target = 0; target < record.targets_size(); ++target)
      record.mutable_targets(target)->add_predictions(predicted[target][line]);
  }
  return record.SerializeAsString();
}

Recalled RecallHeldOut(std::string_view record, const TrainingRows& rows) {
  Recalled recalled{.seen = std::vector<bool>(rows.table.size()), .predicted = NoLineValues(rows)};
  artifact::HeldOut stored;
  recalled.known = stored.ParseFromArray(record.data(), static_cast<int>(record.size())) &&
                   HoldsTogether(stored);
  if (!recalled.known) return recalled;
  const std::vector<uint64_t> fingerprints = FingerprintsFor(stored, rows);
  for (size_t line = 0; line < fingerprints.size(); ++line) {
    const auto& held_out = stored.held_out();
    const auto place = std::lower_bound(held_out.begin(), held_out.end(), fingerprints[line]);
    const bool found = place != held_out.end() && *place == fingerprints[line];
    recalled.seen[line] =
        found || std::binary_search(stored.never_held_out().begin(), stored.never_held_out().end(),
                                    fingerprints[line]);
    if (!found) continue;
    for (const artifact::HeldOut::Target& target : stored.targets()) {
      const size_t index = std::ranges::find(rows.targets, target.name()) - rows.targets.begin();
      if (index < rows.targets.size())
        recalled.predicted[index][line] =
            target.predictions(static_cast<int>(place - held_out.begin()));
    }
  }
  return recalled;
}

}  // namespace furrow
