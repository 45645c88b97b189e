#include "server/service/messages/file_rows.h"

#include <algorithm>
#include <map>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "server/service/messages/column_codec.h"

namespace furrow {
namespace {

Problem ProblemOf(const BadCell& cell, std::string_view code, size_t row) {
  return {std::string(code), cell.field, cell.cause, row};
}

// A site keeps its answer, as its other days are still good.
void WarnOfBadDays(std::span<const BadCell> cells, const std::vector<std::string>& files,
                   FileRows& read) {
  for (size_t row = 0; row < read.rows.size() && !cells.empty(); ++row) {
    const std::string_view id = Row(read.rows, row).Text(quantity::kId);
    std::map<std::string, std::vector<const BadCell*>> by_field;
    for (const BadCell& cell : cells) {
      if (cell.site.empty() || cell.site == id) by_field[cell.field].push_back(&cell);
    }
    for (const auto& [field, bad] : by_field) {
      const Origin first = bad.front()->origin;
      read.warnings.push_back({std::string(code::kUnreadableCell),
                               field.empty() ? std::string(quantity::kDate.name) : field,
                               Format("was left absent on %d line%s, first %s line %d: %s%s",
                                      bad.size(), bad.size() == 1 ? "" : "s", files[first.file],
                                      first.line, field.empty() ? "" : "it ", bad.front()->cause),
                               row});
    }
  }
}

void FailBadRows(std::span<const BadCell> cells, FileRows& read) {
  if (cells.empty()) return;
  std::map<std::pair<uint32_t, uint32_t>, size_t> rows;
  for (const Origin origin : read.places.InOrder())
    rows.emplace(std::pair(origin.file, origin.line), rows.size());
  for (const BadCell& cell : cells) {
    // A row's first error is the one that it keeps.
    if (const auto row = rows.extract({cell.origin.file, cell.origin.line}))
      read.errors.push_back(ProblemOf(cell, code::kMalformed, row.mapped()));
  }
}

}  // namespace

void FileRows::AddProblemsTo(Results& results) const {
  for (const Problem& error : errors)
    results.reports[*error.row] = {.error = std::make_unique<Problem>(error)};
  if (!errors.empty()) ClearFailedRows(results);
  for (Problem warning : warnings) {
    const std::span<RowReport> all = results.reports;
    const std::optional<size_t> row = std::exchange(warning.row, std::nullopt);
    for (RowReport& report : row ? all.subspan(*row, 1) : all) report.warnings.push_back(warning);
  }
}

FileReading::FileReading(const Question& question, const v1::Model& model, ReadOptions options)
    : question_(question), vocabulary_(question.inputs.All()), options_(std::move(options)) {
  // Results are known too, so that a column of them is not taken for a misspelled input.
  for (const Quantity* result : question.results.All()) {
    if (FindQuantity(vocabulary_, result->name) == nullptr) vocabulary_.push_back(result);
  }
  // A model declares its own inputs, so that they are found in any letter case, and a category that
  // looks like a number stays text.
  options_.model_inputs.emplace();
  const Schema& predicted = FeatureSetsOf(question.task).front()->inputs;
  for (const v1::ModelColumn& input : model.inputs()) {
    // A decision may choose for itself what a prediction is given.
    if (predicted.Find(input.name()) != nullptr && question.inputs.Find(input.name()) == nullptr)
      continue;
    options_.model_inputs->push_back(input.name());
    if (FindQuantity(vocabulary_, input.name()) != nullptr) continue;
    vocabulary_.push_back(&trained_.emplace_back(
        Quantity{input.name(), input.categories().empty() ? Kind::kNumber : Kind::kText}));
  }
  for (const Quantity* input : question.inputs.All()) {
    if (predicted.Find(input->name) == nullptr) options_.model_inputs->emplace_back(input->name);
  }
  options_.vocabulary = vocabulary_;
  options_.series = question.inputs.series();
}

void FileReading::Prepare(Table& table) {
  warnings_ = ColumnWarnings(account_.columns);
  std::erase_if(warnings_, [this](const Problem& warning) {
    return question_.results.Find(warning.field) != nullptr &&
           question_.inputs.Find(warning.field) == nullptr;
  });
  std::vector<std::string> only_set;
  for (const Column& column : table.columns()) {
    if (std::ranges::count(*options_.model_inputs, column.name) == 0)
      only_set.push_back(column.name);
  }
  for (const std::string& name : only_set) {
    table.Remove(name);
    const std::vector<std::string_view> inputs(options_.model_inputs->begin(),
                                               options_.model_inputs->end());
    warnings_.push_back(
        {std::string(code::kUnusedInput), name,
         "is given by --set, and the model does not use it." + NearestHint(name, inputs)});
  }
  // Rows without ids are numbered, so that results can be matched to them.
  if (!options_.series && table.Find(quantity::kId.name) == nullptr) {
    const std::span<std::string> ids = table.Edit<std::string>(quantity::kId.name);
    for (size_t row = 0; row < ids.size(); ++row)
      ids[row] = std::to_string(rows_numbered_ + row + 1);
  }
  rows_numbered_ += table.size();
}

absl::StatusOr<FileRows> FileReading::RowsOf(const FileTable& read,
                                             std::span<const std::vector<size_t>> lines) const {
  FileRows rows{.places = RowPlaces(file_names_, read.origins, lines), .warnings = warnings_};
  ASSIGN_OR_RETURN(rows.rows, GatherRows(read.table, question_.inputs, lines));
  if (options_.series) {
    WarnOfBadDays(read.bad_cells, file_names_, rows);
  } else {
    FailBadRows(read.bad_cells, rows);
  }
  return rows;
}

absl::StatusOr<FileRows> FileReading::Read(std::span<const NamedBytes> files) {
  for (const NamedBytes& file : files) file_names_.push_back(file.name);
  ASSIGN_OR_RETURN(FileTable read, ReadTables(files, options_, &account_));
  Prepare(read.table);
  return RowsOf(read, LinesOfRows(read.table, question_.inputs));
}

absl::Status FileReading::Stream(std::span<const FileStream> files,
                                 const std::function<absl::Status(FileRows)>& visit) {
  constexpr size_t kLinesAtOnce = 5000;
  for (const FileStream& file : files) file_names_.push_back(file.name);
  return StreamTables(files, options_, account_, [&](FileTable read) -> absl::Status {
    Prepare(read.table);
    const std::vector<std::vector<size_t>> lines = LinesOfRows(read.table, question_.inputs);
    for (size_t first = 0, end = 0; first < lines.size(); first = end) {
      for (size_t count = 0; end < lines.size() && count < kLinesAtOnce; ++end)
        count += lines[end].size();
      ASSIGN_OR_RETURN(FileRows rows, RowsOf(read, std::span(lines).subspan(first, end - first)));
      RETURN_IF_ERROR(visit(std::move(rows)));
    }
    return absl::OkStatus();
  });
}

std::string FileReading::UnusedColumns() const {
  constexpr size_t kMostTold = 12;
  std::vector<std::string> unused;
  for (const ColumnReading& column : account_.columns) {
    const bool warned = std::ranges::count(warnings_, column.looks_like, &Problem::field) > 0;
    if (column.left_because != kNotAnInput || warned || unused.size() > 10 * kMostTold) continue;
    if (std::ranges::count(unused, Quoted(column.header)) == 0)
      unused.push_back(Quoted(column.header));
  }
  if (unused.size() > kMostTold) {
    unused.resize(kMostTold);
    unused.emplace_back("and more");
  }
  return unused.empty() ? "" : "columns that the model does not use: " + Listed(unused);
}

}  // namespace furrow
