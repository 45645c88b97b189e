#include "engine/model/split.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "engine/data/date.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "engine/stats/random.h"

namespace furrow {
namespace {

constexpr size_t kFolds = 5;
constexpr size_t kMostGivenFolds = 200;
constexpr size_t kLeastGroups = 3;
constexpr size_t kLeastRows = 3;

// Deals the keys of `key_of_line` to the folds in a seeded order.
Split Deal(const std::vector<size_t>& key_of_line, size_t keys, uint64_t seed) {
  std::vector<size_t> order(keys);
  std::iota(order.begin(), order.end(), 0);
  Random(seed).Shuffle(order);
  Split split{.folds = static_cast<int>(std::min(kFolds, keys))};
  for (const size_t key : key_of_line) {
    split.fold_of_line.push_back(static_cast<int>(order[key] % split.folds));
  }
  return split;
}

// Numbers the different combinations of the columns' values, and returns how many there are.
size_t NumberAlike(const std::vector<const Column*>& columns, std::vector<size_t>& key_of_line) {
  std::unordered_map<size_t, size_t> keys;
  for (size_t line = 0; line < key_of_line.size(); ++line) {
    std::string values;
    for (const Column* column : columns) values.append(column->TextAt(line)).push_back('\0');
    // Two rows that share a hash by chance are merely held out together.
    key_of_line[line] =
        keys.try_emplace(std::hash<std::string>()(values), keys.size()).first->second;
  }
  return keys.size();
}

std::vector<const Column*> InputColumns(const Task& task, const TrainingRows& rows) {
  std::vector<const Column*> inputs;
  for (const Column& column : rows.table.columns()) {
    const bool read = task.targets.empty() || task.inputs.Find(column.name) != nullptr;
    if (read && column.name != quantity::kId.name &&
        std::ranges::count(rows.targets, column.name) == 0) {
      inputs.push_back(&column);
    }
  }
  return inputs;
}

// Rows from one place, or repeats of one setting, stay together: a model that has seen one of them
// would be scored on its memory.
Split AtRandom(const Task& task, const TrainingRows& rows, uint64_t seed) {
  const std::vector<const Column*> place = {rows.table.Find(quantity::kLatitude.name),
                                            rows.table.Find(quantity::kLongitude.name)};
  std::vector<size_t> keys(rows.table.size());
  size_t count = std::ranges::count(place, nullptr) == 0 ? NumberAlike(place, keys) : 0;
  const char* together = ", with each place held out whole";
  if (count < kFolds) {
    count = NumberAlike(InputColumns(task, rows), keys);
    together = ", with repeats of a setting held out together";
  }
  if (count < kLeastGroups) {
    count = keys.size();
    std::iota(keys.begin(), keys.end(), 0);
  }
  Split split = Deal(keys, count, seed);
  split.method = Format("%d random folds%s", split.folds, count < keys.size() ? together : "");
  return split;
}

absl::StatusOr<Split> ByGroup(const Column& column, size_t lines, uint64_t seed) {
  std::vector<size_t> keys(lines);
  const size_t groups = NumberAlike({&column}, keys);
  if (groups < 2) {
    return absl::InvalidArgumentError(Format(
        "the group column %s has one value, so no group can be held out", Quoted(column.name)));
  }
  Split split = Deal(keys, groups, seed);
  split.method = Format("%d folds, each %s held out whole", split.folds, column.name);
  return split;
}

absl::StatusOr<Split> AsGiven(const Column& column, size_t lines) {
  std::map<std::string, int> folds;
  Split split;
  for (size_t line = 0; line < lines; ++line) {
    const std::string value = column.TextAt(line);
    split.fold_of_line.push_back(value.empty()
                                     ? Split::kNeverHeldOut
                                     : folds.try_emplace(value, folds.size()).first->second);
  }
  const bool all_held_out = std::ranges::count(split.fold_of_line, Split::kNeverHeldOut) == 0;
  if (folds.size() < (all_held_out ? 2 : 1) || folds.size() > kMostGivenFolds) {
    return absl::InvalidArgumentError(Format("the fold column %s has %d folds; expected 2 to %d",
                                             Quoted(column.name), folds.size(), kMostGivenFolds));
  }
  split.folds = static_cast<int>(folds.size());
  split.method = Format("%d folds given by %s", split.folds, column.name);
  return split;
}

// Times are numbers or ISO text, which both sort in time's order. Only lines with a measured
// target count toward the fifth.
template <typename T>
absl::StatusOr<Split> ByTime(const std::string& name, std::span<const T> times,
                             const TrainingRows& rows) {
  std::vector<T> measured;
  for (size_t line = 0; line < times.size(); ++line) {
    if (!IsPresent(times[line])) {
      return absl::InvalidArgumentError(
          Format("the time column %s has an empty cell", Quoted(name)));
    }
    if constexpr (std::is_same_v<T, std::string>) {
      if (!ParseDate(std::string_view(times[line]).substr(0, 10))) {
        return absl::InvalidArgumentError(
            Format("the time column %s holds %s; expected numbers, or times that start with "
                   "YYYY-MM-DD",
                   Quoted(name), Quoted(times[line])));
      }
    }
    const auto has = [&](const std::string& target) { return rows.table.Find(target)->Has(line); };
    if (std::ranges::any_of(rows.targets, has)) measured.push_back(times[line]);
  }
  std::ranges::sort(measured);
  const T& cut = measured[measured.size() * 4 / 5];
  if (cut == measured.front()) {
    return absl::InvalidArgumentError(Format(
        "the time column %s has too few different times to hold out the latest", Quoted(name)));
  }
  Split split{.folds = 1, .method = Format("the latest fifth by %s held out", name)};
  for (const T& time : times) split.fold_of_line.push_back(time >= cut ? 0 : Split::kNeverHeldOut);
  return split;
}

absl::StatusOr<Split> ByTime(const std::string& name, const TrainingRows& rows) {
  if (const auto numbers = rows.table.Get<double>(name); !numbers.empty()) {
    return ByTime(name, numbers, rows);
  }
  return ByTime(name, rows.table.Get<std::string>(name), rows);
}

}  // namespace

absl::StatusOr<Split> SplitRows(const Task& task, const TrainingSpec& spec,
                                const TrainingRows& rows) {
  const Table& table = rows.table;
  if (table.size() < kLeastRows) {
    return absl::InvalidArgumentError(
        Format("training needs at least %d usable rows, and has %d", kLeastRows, table.size()));
  }
  const std::string name = spec.group + spec.time + spec.folds;
  if (name != spec.group && name != spec.time && name != spec.folds) {
    return absl::InvalidArgumentError("choose one of group, time and folds");
  }
  if (!name.empty()) {
    const Column* column = table.Find(name);
    if (column == nullptr) return NoSuchColumn(table, "the column to split by", name);
    if (std::ranges::count(rows.targets, name) > 0) {
      return absl::InvalidArgumentError(
          Format("the target %s cannot also split the rows", Quoted(name)));
    }
    if (!spec.group.empty()) return ByGroup(*column, table.size(), spec.seed);
    return spec.time.empty() ? AsGiven(*column, table.size()) : ByTime(name, rows);
  }
  const Column* group = task.group == nullptr ? nullptr : table.Find(task.group->name);
  std::vector<size_t> keys(table.size());
  if (group != nullptr && NumberAlike({group}, keys) >= kLeastGroups) {
    return ByGroup(*group, table.size(), spec.seed);
  }
  if (task.inputs.series()) return ByTime(std::string(quantity::kDate.name), rows);
  return AtRandom(task, rows, spec.seed);
}

}  // namespace furrow
