#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "clients/cli/reports/answers.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

class CsvColumns {
 public:
  CsvColumns(const Answers& answers, const std::vector<std::string>& names, const Table& table) {
    for (const std::string& name : names) {
      columns_.push_back({name, table.Find(name), std::ranges::count(answers.estimates, name) > 0});
    }
  }

  void AddHeader(CsvWriter& csv) const {
    for (const Entry& entry : columns_) {
      csv.Add(entry.name);
      if (!entry.estimate) continue;
      csv.Add(entry.name + "_low");
      csv.Add(entry.name + "_high");
    }
  }

  // With no row, empty cells.
  void AddCells(std::optional<size_t> row, CsvWriter& csv) const {
    for (const Entry& entry : columns_) {
      if (entry.column == nullptr || !row) {
        csv.AddEmpty(entry.estimate ? 3 : 1);
      } else {
        csv.Add(*entry.column, *row);
      }
    }
  }

 private:
  struct Entry {
    std::string name;
    const Column* column;
    bool estimate;
  };

  std::vector<Entry> columns_;
};

class WarningsColumn {
 public:
  explicit WarningsColumn(UnitSystem units) : units_(units) {}

  void AddCell(const RowReport& report, CsvWriter& csv) {
    if (const Problem* error = report.error.get()) {
      return csv.Add(Format("error: %s%s", error->day ? Format("days[%d].", *error->day) : "",
                            error->Sentence(units_)));
    }
    cell_.clear();
    for (const Problem& warning : report.warnings) {
      if (!cell_.empty()) cell_ += ' ';
      cell_.append(warning.code).append(1, ':').append(NameOf(warning.field));
    }
    csv.Add(cell_);
  }

 private:
  std::string_view NameOf(const std::string& field) {
    if (units_ == UnitSystem::kMetric) return field;
    return restated_.try_emplace(field, field, units_).first->second.name();
  }

  UnitSystem units_;
  absl::flat_hash_map<std::string, Restated> restated_;
  std::string cell_;
};

}  // namespace

void WriteAnswersAsCsv(const Answers& answers, bool with_header, CsvWriter& csv) {
  const Rows& values = answers.results.values;
  const CsvColumns day_columns(answers, answers.day_columns, values.days);
  const CsvColumns columns(answers, answers.columns, values.fields);
  if (with_header) {
    csv.Add("id");
    day_columns.AddHeader(csv);
    columns.AddHeader(csv);
    csv.Add("warnings");
    csv.EndLine();
  }
  WarningsColumn warnings(answers.units);
  CsvWriter own_cells(kAnswerDigits);  // which a site repeats for each of its days
  for (size_t row = 0; row < values.size(); ++row) {
    own_cells.Clear();
    columns.AddCells(row, own_cells);
    warnings.AddCell(answers.results.reports[row], own_cells);
    const auto write = [&](std::optional<size_t> day) {
      csv.Add(answers.ids[row]);
      day_columns.AddCells(day, csv);
      csv.AddAll(own_cells);
      csv.EndLine();
    };
    if (values.day_starts[row] == values.day_starts[row + 1]) write(std::nullopt);
    for (size_t day = values.day_starts[row]; day < values.day_starts[row + 1]; ++day) write(day);
  }
}

}  // namespace furrow
