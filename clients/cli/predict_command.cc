#include <algorithm>
#include <deque>
#include <iostream>

#include "clients/cli/exchange.h"
#include "clients/cli/input.h"
#include "clients/cli/output.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "engine/tasks/task.h"

namespace furrow {
namespace {

// The quantities to look for in the files. A table model's columns are declared by the model, so
// that they are found in any letter case, and a category that looks like a number stays text.
class InputSchema {
 public:
  InputSchema(const Task& task, const v1::Model& model)
      : task_(task), fields_(task.inputs.fields.begin(), task.inputs.fields.end()) {
    for (const v1::ModelColumn& input : model.inputs()) {
      if (task.inputs.Find(input.name()) != nullptr) continue;
      fields_.push_back(&trained_.emplace_back(
          Quantity{input.name(), input.categories().empty() ? Kind::kNumber : Kind::kText}));
    }
  }

  Schema schema() const { return {fields_, task_.inputs.days}; }

 private:
  const Task& task_;
  std::deque<Quantity> trained_;
  std::vector<const Quantity*> fields_;
};

// Removes and tells of the columns that the model does not read. A misspelled optional input would
// otherwise be lost in silence.
void DropUnusedColumns(const Task& task, const v1::Model& model, Table& table) {
  constexpr size_t kMostTold = 12;
  std::vector<std::string_view> missing;
  for (const v1::ModelColumn& input : model.inputs()) {
    if (table.Find(input.name()) == nullptr) missing.push_back(input.name());
  }
  std::vector<std::string> unused;
  for (const Column& column : table.columns()) {
    if (std::ranges::count(model.inputs(), column.name, &v1::ModelColumn::name) == 0) {
      unused.push_back(column.name);
    }
  }
  std::vector<std::string> told;
  for (const std::string& name : unused) {
    table.Remove(name);
    if (told.size() == kMostTold) continue;
    const std::string_view nearest = Nearest(name, missing);
    // A name of ours, such as that of a result, is no misspelling.
    const bool ours = task.results.Find(name) != nullptr || task.inputs.Find(name) != nullptr;
    told.push_back(Quoted(name) +
                   (!ours && IsNear(name, nearest) ? Format(" (--map it to %s?)", nearest) : ""));
  }
  if (unused.size() > kMostTold) told.push_back(Format("and %d more", unused.size() - kMostTold));
  if (!told.empty()) Tell("warning", "columns that the model does not use: " + Listed(told));
}

// Rows without ids are numbered, so that results can be matched to them.
void NumberRows(Table& table) {
  if (table.Find(quantity::kId.name) != nullptr) return;
  const std::span<std::string> ids = table.Edit<std::string>(quantity::kId.name);
  for (size_t row = 0; row < ids.size(); ++row) ids[row] = std::to_string(row + 1);
}

absl::StatusOr<RowPlaces> FillFromTables(const std::vector<NamedBytes>& files, const Task& task,
                                         const v1::Model& model, const ReadOptions& options,
                                         Exchange& exchange) {
  ASSIGN_OR_RETURN(FileTable read, ReadInput(files, InputSchema(task, model).schema(), options));
  DropUnusedColumns(task, model, read.table);
  if (!task.inputs.series()) NumberRows(read.table);
  std::vector<std::vector<size_t>> lines = LinesOfRows(read.table, task.inputs);
  ASSIGN_OR_RETURN(const Rows rows, GatherRows(read.table, task.inputs, lines));
  RowPlaces places(files, std::move(read.origins), std::move(lines));
  RETURN_IF_ERROR(exchange.SetRows(rows, places));
  return places;
}

absl::StatusOr<std::vector<NamedBytes>> LoadInput(const PredictFlags& flags) {
  if (!flags.files.empty()) return LoadFiles(flags.files);
  if (flags.read.sets.empty()) {
    return absl::InvalidArgumentError("name a file, or give one row's values with --set");
  }
  return std::vector<NamedBytes>{{"", "id\n1\n"}};
}

// Whether the files are requests as JSON, which are then merged into the exchange.
absl::StatusOr<bool> FillFromJson(const std::vector<NamedBytes>& files, const ReadOptions& options,
                                  Exchange& exchange) {
  if (std::ranges::none_of(files, IsJson)) return false;
  if (!std::ranges::all_of(files, IsJson) || !options.sets.empty() || !options.maps.empty()) {
    return absl::InvalidArgumentError("a JSON request cannot be mixed with tables, --set or --map");
  }
  for (const NamedBytes& file : files) RETURN_IF_ERROR(MergeJson(file, &exchange.request()));
  return true;
}

absl::Status FirstError(const Answers& answers, const RowPlaces& places) {
  const auto& reports = answers.results.reports;
  const auto failed = [](const RowReport& report) { return report.error.has_value(); };
  const auto first = std::ranges::find_if(reports, failed);
  if (first == reports.end()) return absl::OkStatus();
  std::string message = places.Describe(first - reports.begin(), first->error->message);
  if (const auto count = std::ranges::count_if(reports, failed); count < std::ssize(reports)) {
    message += Format(" (%d of %d rows failed; --allow-partial answers the others)", count,
                      reports.size());
  }
  return absl::InvalidArgumentError(message);
}

}  // namespace

absl::Status RunPredict(const PredictFlags& flags, const ServiceFlags& service,
                        OutputFormat format) {
  ASSIGN_OR_RETURN(const Task* task, FindTask(flags.task));
  std::unique_ptr<Exchange> exchange = MakeRowExchange(task->name);
  const bool is_table = exchange == nullptr;
  if (is_table) exchange = MakeTableExchange();
  ASSIGN_OR_RETURN(const std::vector<NamedBytes> files, LoadInput(flags));
  ASSIGN_OR_RETURN(const bool json, FillFromJson(files, flags.read, *exchange));

  std::string ref = flags.model.empty() ? exchange->requested_model() : flags.model;
  if (ref.empty() && is_table) return absl::InvalidArgumentError("the task table needs --model");
  if (ref.empty()) ref = task->name;
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(service, ref));
  ASSIGN_OR_RETURN(const v1::Model model, connection.GetModel(ref));
  if (model.task() != task->name) {
    return absl::InvalidArgumentError(
        Format("that model predicts %s, not %s", model.task(), task->name));
  }
  RowPlaces places;
  if (!json) {
    ASSIGN_OR_RETURN(places, FillFromTables(files, *task, model, flags.read, *exchange));
  }
  // By its number, so that every call gets the same version.
  const std::string version = Format("%s@%d", model.name(), model.version());
  RETURN_IF_ERROR(exchange->Run(connection, version));
  ASSIGN_OR_RETURN(const Answers answers, exchange->ToAnswers());
  if (!flags.allow_partial && !exchange->allows_partial())
    RETURN_IF_ERROR(FirstError(answers, places));

  if (format == OutputFormat::kJson) WriteJson(exchange->response(), std::cout);
  if (format == OutputFormat::kCsv) WriteAnswersAsCsv(answers, std::cout);
  if (format == OutputFormat::kTable) {
    WriteAnswersAsTable(answers, std::cout);
    std::cout << "\nModel " << version << ", with 90% intervals.\n";
  }
  std::cout.flush();
  TellProblems(answers, places);
  return absl::OkStatus();
}

}  // namespace furrow
