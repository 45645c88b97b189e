#include "server/service/messages/column_codec.h"

#include <algorithm>
#include <numeric>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_split.h"
#include "engine/data/outlook_vocabulary.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/service/messages/limits.h"
#include "server/telemetry/problem_codec.h"

namespace furrow {
namespace {

using PackedColumns = google::protobuf::RepeatedPtrField<v1::PackedColumn>;

constexpr Basis kBases[] = {Basis::kMeasured, Basis::kCalibrated, Basis::kNominal};

// Room for the ids of a call, or a few years of dates, without growing.
constexpr size_t kUsualTexts = 2000;

template <typename T>
T* Sized(google::protobuf::RepeatedField<T>* list, size_t count) {
  list->Reserve(static_cast<int>(count));
  return list->AddNAlreadyReserved(static_cast<int>(count));
}

void PackCells(std::span<const double> cells, v1::PackedColumn& message) {
  std::ranges::copy(cells, Sized(message.mutable_numbers(), cells.size()));
}

void PackCells(std::span<const std::string> cells, v1::PackedColumn& message) {
  absl::flat_hash_map<std::string_view, uint32_t> index_of(std::min(cells.size(), kUsualTexts));
  uint32_t* indexes = Sized(message.mutable_text_indexes(), cells.size());
  for (size_t row = 0; row < cells.size(); ++row) {
    if (row > 0 && cells[row] == cells[row - 1]) {
      indexes[row] = indexes[row - 1];
      continue;
    }
    const auto [entry, added] = index_of.try_emplace(cells[row], index_of.size());
    if (added) message.add_texts(cells[row]);
    indexes[row] = entry->second;
  }
}

void PackCells(std::span<const Estimate> cells, v1::PackedColumn& message) {
  const size_t count = cells.size();
  std::ranges::transform(cells, Sized(message.mutable_numbers(), count), &Estimate::value);
  std::ranges::transform(cells, Sized(message.mutable_lows(), count), &Estimate::low);
  std::ranges::transform(cells, Sized(message.mutable_highs(), count), &Estimate::high);
  for (const Basis basis : kBases) message.add_texts(std::string(BasisName(basis)));
  message.add_texts("");
  std::ranges::transform(cells, Sized(message.mutable_text_indexes(), count),
                         [](const Estimate& cell) -> uint32_t {
                           if (!IsPresent(cell)) return std::size(kBases);
                           return std::ranges::find(kBases, cell.basis) - kBases;
                         });
}

void PackCells(std::span<const Flags> cells, v1::PackedColumn& message) {
  std::vector<std::string> texts(cells.size());
  for (size_t row = 0; row < cells.size(); ++row) {
    for (const Flag& flag : cells[row]) {
      texts[row].append(texts[row].empty() ? "" : " ").append(flag.name);
      texts[row].append(flag.measured ? ":measured" : ":estimated");
    }
  }
  message.set_flags(true);
  PackCells(texts, message);
}

void PackTable(const Table& table, size_t first, size_t end, PackedColumns* message) {
  for (const Column& column : table.columns()) {
    const auto pack = [&](const auto& all) {
      const auto cells = std::span(all).subspan(first, end - first);
      if (std::ranges::none_of(cells, [](const auto& cell) { return IsPresent(cell); })) return;
      v1::PackedColumn& packed = *message->Add();
      packed.set_name(column.name);
      PackCells(cells, packed);
    };
    std::visit(pack, column.cells);
  }
}

absl::Status BadPackedColumn(std::string_view name, std::string_view complaint) {
  return absl::InvalidArgumentError(Format("column %s %s", Quoted(name), complaint));
}

class Unpacker {
 public:
  absl::StatusOr<Table> Unpack(const PackedColumns& columns, size_t rows) {
    Table table(rows);
    absl::flat_hash_set<std::string_view> names;
    for (const v1::PackedColumn& column : columns) {
      if (!names.insert(column.name()).second)
        return BadPackedColumn(column.name(), "is given twice");
      RETURN_IF_ERROR(CheckLengths(column, rows));
      if (column.numbers().empty() && column.texts().empty()) continue;
      table.Put({column.name(), CellsOf(column, rows)});
    }
    return table;
  }

 private:
  absl::Status CheckLengths(const v1::PackedColumn& column, size_t rows) {
    const bool indexed = !column.text_indexes().empty();
    const size_t texts = indexed ? column.text_indexes_size() : column.texts_size();
    const size_t numbers = column.numbers_size();
    const size_t lows = column.lows_size();
    for (const size_t length : {numbers, texts}) {
      if (length == 0 || length == rows) continue;
      return BadPackedColumn(column.name(), Format("has %d values; expected %d", length, rows));
    }
    const bool estimates = numbers == rows && lows == rows && texts == rows &&
                           std::cmp_equal(column.highs_size(), rows);
    if (!estimates && ((numbers > 0 && texts > 0) || lows > 0 || !column.highs().empty()))
      return BadPackedColumn(column.name(), "must have either numbers or texts");
    for (const uint32_t index : column.text_indexes()) {
      if (std::cmp_greater_equal(index, column.texts_size())) {
        return BadPackedColumn(column.name(), Format("has the text index %d, and %d texts", index,
                                                     column.texts_size()));
      }
      if (!estimates) text_bytes_ += sizeof(std::string) + column.texts(index).size();
    }
    if (text_bytes_ <= 4 * kMaxRequestBytes) return absl::OkStatus();
    return absl::InvalidArgumentError(
        Format("over all rows, the texts take over %d MiB; split them into several calls",
               4 * kMaxRequestBytes >> 20));
  }

  // Reads each different text once.
  template <typename Read>
  static auto EachText(const v1::PackedColumn& column, const Read& read) {
    std::vector<decltype(read(""))> different;
    different.reserve(column.texts_size());
    for (const std::string& text : column.texts()) different.push_back(read(text));
    if (column.text_indexes().empty()) return different;
    decltype(different) cells;
    cells.reserve(column.text_indexes_size());
    for (const uint32_t index : column.text_indexes()) cells.push_back(different[index]);
    return cells;
  }

  static Flags FlagsIn(const std::string& text) {
    Flags flags;
    for (const absl::string_view item : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
      const std::pair<std::string, std::string> parts = absl::StrSplit(item, ':');
      flags.push_back({parts.first, parts.second == "measured"});
    }
    return flags;
  }

  static Estimate WithBasis(const std::string& text) {
    const Basis* found = std::ranges::find(kBases, text, BasisName);
    return {.basis = found == std::end(kBases) ? Basis::kNominal : *found};
  }

  static Cells CellsOf(const v1::PackedColumn& column, size_t rows) {
    if (column.texts().empty())
      return std::vector(column.numbers().data(), column.numbers().data() + rows);
    if (column.numbers().empty()) {
      if (column.flags()) return EachText(column, FlagsIn);
      return EachText(column, [](const std::string& text) { return text; });
    }
    std::vector<Estimate> cells = EachText(column, WithBasis);
    for (size_t row = 0; row < rows; ++row) {
      cells[row] = {column.numbers(row), column.lows(row), column.highs(row), cells[row].basis};
    }
    return cells;
  }

  size_t text_bytes_ = 0;  // bounded, as a few bytes of indexes could stand for gigabytes
};

absl::Status CheckInputTable(const Table& table, Quantities known, std::string_view what) {
  for (const Column& column : table.columns()) {
    const Quantity* quantity = FindQuantity(known, column.name);
    if (quantity == nullptr) {
      std::vector<std::string_view> names;
      for (const Quantity* one : known) names.push_back(one->name);
      const std::string_view nearest = Nearest(column.name.substr(0, kMaxSettingBytes), names);
      return BadPackedColumn(column.name,
                             Format("is none of this task's %s%s", what,
                                    nearest.empty() ? "" : Format("; the nearest is %s", nearest)));
    }
    if (quantity->numeric() ? std::holds_alternative<std::vector<double>>(column.cells)
                            : std::holds_alternative<std::vector<std::string>>(column.cells))
      continue;
    return BadPackedColumn(column.name,
                           quantity->numeric() ? "must have numbers" : "must have texts");
  }
  return absl::OkStatus();
}

void ClearRows(std::span<const size_t> rows, Table& table) {
  for (const Column& column : table.columns()) {
    const auto clear = [&]<typename T>(const std::vector<T>& /*cells*/) {
      const std::span<T> cells = table.Edit<T>(column.name);
      for (const size_t row : rows) cells[row] = AbsentCell<T>();
    };
    std::visit(clear, column.cells);
  }
}

struct SameWarning {
  size_t operator()(const Problem* warning) const {
    const double first = warning->remark.amounts.empty() ? 0 : warning->remark.amounts[0].value;
    return absl::HashOf(warning->field, warning->remark.text, warning->day, first);
  }

  bool operator()(const Problem* a, const Problem* b) const {
    const auto same = [](const Amount& x, const Amount& y) {
      return x.value == y.value && x.quantity == y.quantity;
    };
    return std::tie(a->code, a->field, a->remark.text, a->row, a->day) ==
               std::tie(b->code, b->field, b->remark.text, b->row, b->day) &&
           std::ranges::equal(a->remark.amounts, b->remark.amounts, same);
  }
};

}  // namespace

void PackRows(const Rows& rows, size_t first, size_t end, v1::ColumnRows* message) {
  message->set_size(end - first);
  PackTable(rows.fields, first, end, message->mutable_fields());
  PackTable(rows.extra, first, end, message->mutable_extra());
  if (rows.days.size() == 0) return;
  for (size_t row = first; row < end; ++row)
    message->add_day_counts(rows.day_starts[row + 1] - rows.day_starts[row]);
  PackTable(rows.days, rows.day_starts[first], rows.day_starts[end], message->mutable_day_fields());
}

absl::StatusOr<Rows> UnpackRows(const v1::ColumnRows& message) {
  Rows rows;
  if (!message.day_counts().empty() &&
      std::cmp_not_equal(message.day_counts_size(), message.size())) {
    return absl::InvalidArgumentError(
        Format("day_counts has %d values; expected %d, one for each site",
               message.day_counts_size(), message.size()));
  }
  for (const uint32_t count : message.day_counts())
    rows.day_starts.push_back(rows.day_starts.back() + count);
  rows.day_starts.resize(message.size() + 1);
  Unpacker unpacker;
  ASSIGN_OR_RETURN(rows.fields, unpacker.Unpack(message.fields(), message.size()));
  ASSIGN_OR_RETURN(rows.extra, unpacker.Unpack(message.extra(), message.size()));
  ASSIGN_OR_RETURN(rows.days, unpacker.Unpack(message.day_fields(), rows.day_starts.back()));
  return rows;
}

absl::Status CheckNoMembers(const Rows& rows) {
  if (rows.days.Find(quantity::kMember.name) == nullptr) return absl::OkStatus();
  return BadField(code::kUnusedInput, quantity::kMember.name, "is only for PredictOutlook.");
}

absl::Status CheckInputColumns(const Rows& rows, const Schema& inputs) {
  if (inputs.Find(quantity::kMember.name) == nullptr) RETURN_IF_ERROR(CheckNoMembers(rows));
  RETURN_IF_ERROR(CheckInputTable(rows.fields, inputs.fields, "fields"));
  RETURN_IF_ERROR(CheckInputTable(rows.days, inputs.days, "fields of a day"));
  for (const Column& column : rows.extra.columns()) {
    if (std::holds_alternative<std::vector<double>>(column.cells) ||
        std::holds_alternative<std::vector<std::string>>(column.cells))
      continue;
    return BadPackedColumn(column.name, "must have either numbers or texts");
  }
  return absl::OkStatus();
}

void ClearFailedRows(Results& results) {
  std::vector<size_t> failed;
  for (size_t row = 0; row < results.reports.size(); ++row) {
    if (results.reports[row].error) failed.push_back(row);
  }
  if (failed.empty()) return;
  Rows& values = results.values;
  for (Table* table : {&values.fields, &values.extra, &results.assumed}) ClearRows(failed, *table);
  if (values.days.size() == 0) return;
  std::vector<size_t> kept_days;
  std::vector<size_t> starts = {0};
  for (size_t row = 0; row < values.size(); ++row) {
    for (size_t day = values.day_starts[row]; day < values.day_starts[row + 1]; ++day) {
      if (!results.reports[row].error) kept_days.push_back(day);
    }
    starts.push_back(kept_days.size());
  }
  values.days = values.days.Select(kept_days);
  values.day_starts = std::move(starts);
}

void PackResults(Results& results, v1::ColumnsResponse* message) {
  absl::flat_hash_map<const Problem*, uint32_t, SameWarning, SameWarning> index_of;
  for (size_t row = 0; row < results.reports.size(); ++row) {
    const RowReport& report = results.reports[row];
    if (report.error) {
      WriteProblem(*report.error, message->add_errors());
      continue;
    }
    for (const Problem& warning : report.warnings) {
      const auto [entry, added] = index_of.try_emplace(&warning, index_of.size());
      if (added) WriteProblem(warning, message->add_warnings());
      message->add_warned_rows(row);
      message->add_warning_indexes(entry->second);
    }
  }
  ClearFailedRows(results);
  PackRows(results.values, 0, results.values.size(), message->mutable_results());
  PackTable(results.assumed, 0, results.assumed.size(), message->mutable_assumed());
}

absl::StatusOr<Results> UnpackResults(const v1::ColumnsResponse& message) {
  const size_t rows = message.results().size();
  absl::Status malformed = absl::InternalError("the reply's problems are not of its rows");
  Results results(rows);
  ASSIGN_OR_RETURN(results.values, UnpackRows(message.results()));
  ASSIGN_OR_RETURN(results.assumed, Unpacker().Unpack(message.assumed(), rows));
  for (const v1::Problem& error : message.errors()) {
    if (error.row() >= rows) return malformed;
    results.reports[error.row()].error = std::make_unique<Problem>(ReadProblem(error));
  }
  std::vector<Problem> warnings;
  std::ranges::transform(message.warnings(), std::back_inserter(warnings), ReadProblem);
  if (message.warned_rows_size() != message.warning_indexes_size()) return malformed;
  for (int i = 0; i < message.warned_rows_size(); ++i) {
    if (message.warned_rows(i) >= rows || message.warning_indexes(i) >= warnings.size())
      return malformed;
    results.reports[message.warned_rows(i)].warnings.push_back(
        warnings[message.warning_indexes(i)]);
  }
  return results;
}

}  // namespace furrow
