#include "server/datasets/sample.h"

#include <algorithm>
#include <set>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "server/datasets/scan.h"
#include "server/datasets/stored_table.h"

namespace furrow {
namespace {

absl::StatusOr<std::set<std::string>> FilledColumns(DatasetStore& store,
                                                    const DatasetRecord& dataset,
                                                    std::span<const size_t> rows, size_t most) {
  std::set<std::string> names;
  RETURN_IF_ERROR(ForEachPartOf(store, dataset, rows, [&](const Table& part, auto /*rows*/) {
    for (const Column& column : part.columns()) {
      if (FirstValue(part, column) < part.size()) names.insert(column.name);
    }
    return names.size() < most ? absl::OkStatus() : EndOfScan();
  }));
  return names;
}

}  // namespace

absl::StatusOr<Table> SampleOf(const DatasetRecord& dataset) {
  if (dataset.sample.empty()) return Table(1);
  return DecodeTable(dataset, dataset.sample, 1);
}

absl::StatusOr<Table> SampleWithout(DatasetStore& store, const DatasetRecord& dataset,
                                    std::span<const size_t> rows) {
  ASSIGN_OR_RETURN(Table sample, SampleOf(dataset));
  ASSIGN_OR_RETURN(std::set<std::string> wanted,
                   FilledColumns(store, dataset, rows, sample.columns().size()));
  if (wanted.empty()) return sample;
  for (const std::string& name : wanted) sample.Put({name, std::vector<double>()});
  const auto refill = [&](const Table& part, std::span<const size_t> live) {
    std::vector<size_t> staying;
    for (size_t i = 0; i < live.size(); ++i) {
      if (!std::ranges::binary_search(rows, live[i])) staying.push_back(i);
    }
    for (const Column& column : part.columns()) {
      if (!wanted.contains(column.name)) continue;
      const auto row = std::ranges::find_if(staying, [&](size_t i) { return column.Has(i); });
      if (row == staying.end()) continue;
      sample.Put(column.Select(std::array{*row}));
      wanted.erase(column.name);
    }
    return wanted.empty() ? EndOfScan() : absl::OkStatus();
  };
  if (rows.size() < dataset.LiveRows()) RETURN_IF_ERROR(ForEachLivePart(store, dataset, refill));
  return sample;
}

absl::Status AddToSample(const Task& task, const DatasetRecord& dataset, const Table& table,
                         std::span<const size_t> rows, const PlaceOfRow& place_of, Table& sample) {
  if (rows.empty()) return absl::OkStatus();
  if (task.inputs.series()) RETURN_IF_ERROR(CheckSitesAreNamedAlike(dataset, sample, table));
  for (const Column& column : table.columns()) {
    const auto row = std::ranges::find_if(rows, [&](size_t i) { return column.Has(i); });
    const Column* stored = sample.Find(column.name);
    if (stored == nullptr || !stored->Has(0)) {
      sample.Put(column.Select(std::array{row == rows.end() ? rows.back() : *row}));
    } else if (row != rows.end() && stored->cells.index() != column.cells.index()) {
      return absl::InvalidArgumentError(
          Format("%s: the column %s holds %s, and in dataset %s such as %s; a column is numbers "
                 "or text, not both",
                 place_of(*row), Quoted(column.name), Quoted(column.TextAt(*row)), dataset.name,
                 Quoted(stored->TextAt(0))));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckSitesAreNamedAlike(const DatasetRecord& dataset, const Table& sample,
                                     const Table& rows) {
  const auto named = [](const Table& table) {
    const Column* ids = table.Find(quantity::kId.name);
    return ids != nullptr && FirstValue(table, *ids) < table.size();
  };
  if (named(sample) == named(rows) || WithoutAbsent(sample).columns().empty()) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      Format("dataset %s %s", dataset.name,
             named(sample)
                 ? "has an id for each site, and these rows have none; give it with --set id=SITE"
                 : "is one site without an id, and these rows have ids; leave them out, or make "
                   "another dataset"));
}

Table WithoutAbsent(const Table& row) {
  Table present(1);
  for (const Column& column : row.columns()) {
    if (column.Has(0)) present.Put(column);
  }
  return present;
}

}  // namespace furrow
