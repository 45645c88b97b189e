#include "server/datasets/find_rows.h"

#include <algorithm>
#include <unordered_map>

#include "absl/container/flat_hash_map.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "server/datasets/row_keys.h"
#include "server/datasets/scan.h"

namespace furrow {
namespace {

// How many rows or columns a message names.
constexpr size_t kMostNamed = 5;

// Finds a table's rows in a dataset.
class RowFinder {
 public:
  RowFinder(DatasetStore& store, const Task& task, const DatasetRecord& dataset, const Table& table,
            const PlaceOfRow& place_of)
      : store_(store), dataset_(dataset), table_(table), place_of_(place_of), keys_(task, table) {}

  absl::StatusOr<FoundRows> Find(const Table& sample) {
    std::vector<size_t> keyed;
    std::vector<size_t> keyless;
    for (size_t row = 0; row < table_.size(); ++row) {
      (keys_.HasKey(row) ? keyed : keyless).push_back(row);
    }
    if (!keyed.empty()) RETURN_IF_ERROR(FindByKey(keyed));
    if (!keyless.empty()) {
      RETURN_IF_ERROR(ChooseColumns(sample));
      RETURN_IF_ERROR(FindByCells(keyless));
    }
    std::ranges::sort(found_.rows);
    found_.rows.erase(std::ranges::unique(found_.rows).begin(), found_.rows.end());
    return std::move(found_);
  }

 private:
  // The rows of the table that say the same, and those of the dataset that agree with them.
  struct Matches {
    size_t asked = 0;
    std::vector<size_t> stored;
  };

  absl::Status FindByKey(std::span<const size_t> rows) {
    absl::flat_hash_map<std::string_view, bool, std::hash<std::string_view>> is_stored;
    for (const size_t row : rows) is_stored[RowKeys::KeyOf(keys_.Entry(row))] = false;
    ASSIGN_OR_RETURN(const std::vector<RowState> states, store_.RowStates(dataset_));
    RETURN_IF_ERROR(ForEachSegment(store_, dataset_, 0, [&](const Segment& segment) {
      for (size_t i = 0; i < segment.rows; ++i) {
        if (states[segment.first_row + i] != RowState::kLive) continue;
        const auto asked = is_stored.find(RowKeys::KeyOf(RowKeys::EntryAt(segment.row_keys, i)));
        if (asked == is_stored.end()) continue;
        asked->second = true;
        found_.rows.push_back(segment.first_row + i);
      }
      return absl::OkStatus();
    }));
    for (const size_t row : rows) {
      if (!is_stored[RowKeys::KeyOf(keys_.Entry(row))]) Miss(row, keys_.KeyColumns(row));
    }
    return absl::OkStatus();
  }

  absl::Status ChooseColumns(const Table& sample) {
    std::vector<std::string> unknown;
    for (const Column& column : table_.columns()) {
      std::string stored_name = column.name;
      // A logged job has its job_id in the column `id`.
      if (stored_name == kJobIdColumn && sample.Find(kJobIdColumn) == nullptr) {
        stored_name = quantity::kId.name;
      }
      if (sample.Find(stored_name) != nullptr) {
        names_.push_back(column.name);
        stored_names_.push_back(std::move(stored_name));
      } else if (unknown.size() < kMostNamed) {
        unknown.push_back(Quoted(column.name));
      }
    }
    if (unknown.empty() || dataset_.LiveRows() == 0) return absl::OkStatus();
    if (names_.empty()) {
      return absl::InvalidArgumentError(
          Format("%s: dataset %s has none of these columns, such as %s, so they name no row",
                 place_of_(0), dataset_.name, Listed(unknown)));
    }
    found_.notes.push_back(
        Format("Columns that the dataset lacks were ignored, such as %s.", Listed(unknown)));
    return absl::OkStatus();
  }

  absl::Status FindByCells(std::span<const size_t> rows) {
    const CellTexts cells(table_, names_);
    std::unordered_map<std::string, Matches> by_cells;
    for (const size_t row : rows) ++by_cells[cells.Of(row)].asked;
    const auto match = [&](const Table& part, std::span<const size_t> live) {
      const CellTexts stored(part, stored_names_);
      for (size_t i = 0; i < part.size(); ++i) {
        const auto asked = by_cells.find(stored.Of(i));
        if (asked != by_cells.end()) asked->second.stored.push_back(live[i]);
      }
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(ForEachLivePart(store_, dataset_, match));
    std::vector<const Column*> shown;
    for (const std::string& name : names_) {
      if (shown.size() < kMostNamed) shown.push_back(table_.Find(name));
    }
    for (const size_t row : rows) {
      Matches& matches = by_cells[cells.Of(row)];
      if (matches.stored.size() > matches.asked) return Ambiguous(row, shown, matches.stored);
      // An empty line says nothing, and must not take a row for being empty there too.
      const auto has = [&](const std::string& name) { return table_.Find(name)->Has(row); };
      if (matches.stored.empty() || std::ranges::none_of(names_, has)) {
        Miss(row, shown);
      } else {
        found_.rows.push_back(matches.stored.back());
        matches.stored.pop_back();
      }
    }
    return absl::OkStatus();
  }

  absl::Status Ambiguous(size_t row, std::span<const Column* const> shown,
                         std::span<const size_t> stored) const {
    std::vector<std::string> numbers;
    for (const size_t one : stored.first(std::min(stored.size(), kMostNamed))) {
      numbers.push_back(std::to_string(one + 1));
    }
    return absl::FailedPreconditionError(Format(
        "%s: %d rows of dataset %s have %s, such as the numbers %s. Add columns that tell them "
        "apart, give a line for each, or remove them by number. Nothing was removed.",
        place_of_(row), stored.size(), dataset_.name, DescribeCells(shown, row), Listed(numbers)));
  }

  void Miss(size_t row, std::span<const Column* const> shown) {
    if (++found_.missing > kMostNamed) return;
    const bool more = !keys_.HasKey(row) && names_.size() > shown.size();
    found_.notes.push_back(Format("%s: the dataset has no row with %s%s.", place_of_(row),
                                  shown.empty() ? "its values" : DescribeCells(shown, row),
                                  more ? " and its other values" : ""));
  }

  DatasetStore& store_;
  const DatasetRecord& dataset_;
  const Table& table_;
  const PlaceOfRow& place_of_;
  const RowKeys keys_;
  // The columns by which rows without a key are compared, as each side calls them.
  std::vector<std::string> names_;
  std::vector<std::string> stored_names_;
  FoundRows found_;
};

}  // namespace

absl::StatusOr<FoundRows> FindRowsByNumber(DatasetStore& store, const DatasetRecord& dataset,
                                           std::span<const uint64_t> numbers) {
  FoundRows found;
  if (numbers.empty()) return found;
  std::vector<uint64_t> rising(numbers.begin(), numbers.end());
  std::ranges::sort(rising);
  rising.erase(std::ranges::unique(rising).begin(), rising.end());
  ASSIGN_OR_RETURN(const std::vector<RowState> states, store.RowStates(dataset));
  for (const uint64_t number : rising) {
    const bool stored = number >= 1 && number <= dataset.rows;
    if (stored && states[number - 1] == RowState::kLive) {
      found.rows.push_back(number - 1);
    } else if (++found.missing <= kMostNamed) {
      found.notes.push_back(
          stored ? Format("Row %d has been removed or replaced already.", number)
                 : Format("Dataset %s has no row %d; rows count from 1.", dataset.name, number));
    }
  }
  return found;
}

absl::StatusOr<FoundRows> FindRowsLike(DatasetStore& store, const DatasetRecord& dataset,
                                       const Table& table, const PlaceOfRow& place_of) {
  ASSIGN_OR_RETURN(const Task* task, FindTask(dataset.task));
  ASSIGN_OR_RETURN(const Table sample, SampleOf(dataset));
  if (task->inputs.series()) RETURN_IF_ERROR(CheckSitesAreNamedAlike(dataset, sample, table));
  return RowFinder(store, *task, dataset, table, place_of).Find(sample);
}

CellTexts::CellTexts(const Table& table, std::span<const std::string> names) {
  for (const std::string& name : names) named_.push_back(table.Find(name));
  for (const Column& column : table.columns()) {
    if (std::ranges::find(named_, &column) == named_.end()) others_.push_back(&column);
  }
}

std::string CellTexts::Of(size_t row) const {
  // The readers leave the time of day out where every row's is midnight.
  constexpr std::string_view kMidnight = " 00:00:00";
  std::string cells;
  for (const Column* column : named_) {
    std::string text = column == nullptr ? "" : column->TextAt(row);
    if (text.ends_with(kMidnight)) text.resize(text.size() - kMidnight.size());
    cells.append(std::to_string(text.size())).append(":").append(text);
  }
  return cells;
}

bool CellTexts::HasOtherValues(size_t row) const {
  return std::ranges::any_of(others_, [row](const Column* column) { return column->Has(row); });
}

}  // namespace furrow
