#include "server/service/messages/inspection.h"

#include "engine/logs/files/fields.h"
#include "engine/logs/files/read.h"
#include "server/datasets/training_files.h"
#include "server/service/messages/file_rows.h"
#include "server/telemetry/problem_codec.h"

namespace furrow {
namespace {

v1::ConvertFilesResponse Inspected(const ReadingAccount& account, const absl::Status& read,
                                   Quantities quantities) {
  v1::ConvertFilesResponse response;
  WriteAccount(account, &response);
  for (const Quantity* quantity : quantities) response.add_quantities(std::string(quantity->name));
  if (read.ok()) return response;
  Problem error = ToProblem(read);
  if (error.code.empty()) error.code = code::kMalformed;
  WriteProblem(error, response.add_errors());
  return response;
}

void AddDateParts(v1::ConvertFilesResponse& response) {
  for (const char* part : {"year", "month", "day", "day_of_year", "hour"})
    response.add_quantities(part);
}

}  // namespace

void WriteAccount(const ReadingAccount& account, v1::ConvertFilesResponse* response) {
  // Enough for any table that a person will look at, and few enough for a reply.
  constexpr size_t kMostColumns = 10'000;
  response->mutable_notes()->Add(account.notes.begin(), account.notes.end());
  for (const ColumnReading& reading : account.columns) {
    if (response->columns_size() == kMostColumns) return;
    v1::ColumnReading& column = *response->add_columns();
    column.set_file(reading.file);
    column.set_header(reading.header);
    column.set_quantity(reading.quantity);
    column.set_unit(std::string(reading.unit));
    column.set_unit_source(std::string(reading.unit_source));
    column.mutable_first_values()->Add(reading.first_values.begin(), reading.first_values.end());
    column.set_left_because(reading.left_because);
    for (const std::string_view unit : reading.possible_units)
      column.add_possible_units(std::string(unit));
  }
}

v1::ConvertFilesResponse InspectForModel(std::span<const FileStream> files,
                                         const Question& question, const v1::Model& model,
                                         const ReadOptions& options) {
  FileReading reading(question, model, options);
  std::vector<Problem> warnings;
  const absl::Status read = reading.Stream(files, [&](FileRows rows) {
    warnings = std::move(rows.warnings);
    return absl::OkStatus();
  });
  if (!read.ok()) warnings = ColumnWarnings(reading.account().columns);
  v1::ConvertFilesResponse response = Inspected(reading.account(), read, {});
  for (const std::string& input : reading.inputs()) response.add_quantities(input);
  if (question.inputs.series()) AddDateParts(response);
  for (const Problem& warning : warnings) {
    if (!warning.row) WriteProblem(warning, response.add_warnings());
  }
  return response;
}

v1::ConvertFilesResponse InspectForTraining(std::span<const NamedBytes> files, const Task& task,
                                            const ReadOptions& options) {
  ReadingAccount account;
  const absl::StatusOr<FileTable> read = ReadTrainingFiles(task, files, options, &account);
  const std::vector<const Quantity*> fields = task.TrainingFields();
  v1::ConvertFilesResponse response =
      Inspected(account, read.status(), Schema{fields, task.inputs.days}.All());
  if (read.ok()) response.set_rows(read->table.size());
  if (task.inputs.series()) AddDateParts(response);
  return response;
}

v1::ConvertFilesResponse InspectLogs(std::span<const FileStream> files,
                                     const ReadOptions& options) {
  ReadingAccount account;
  const absl::Status read =
      logs::ReadLogs({files.begin(), files.end()}, options, &account).status();
  v1::ConvertFilesResponse response = Inspected(account, read, logs::LogVocabulary());
  for (const Problem& warning : ColumnWarnings(account.columns))
    WriteProblem(warning, response.add_warnings());
  return response;
}

}  // namespace furrow
