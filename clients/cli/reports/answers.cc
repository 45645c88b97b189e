#include "clients/cli/reports/answers.h"

#include <algorithm>

#include "clients/cli/reports/own_rpc.h"
#include "engine/data/check.h"

namespace furrow {
namespace {

using google::protobuf::Descriptor;

const Descriptor& TypeOfField(const Descriptor& type, const std::string& field) {
  return *type.FindFieldByName(field)->message_type();
}

void ListColumns(Quantities results, const Descriptor& type, std::vector<std::string>& names,
                 Answers& answers) {
  for (const Quantity* result : results) {
    const std::string& name = names.emplace_back(result->name);
    if (type.FindFieldByName(name)->message_type() == v1::Estimate::descriptor())
      answers.estimates.push_back(name);
  }
}

void ListExtraResult(const std::string& name, Answers& answers) {
  Rows& values = answers.results.values;
  std::erase(answers.columns, name);
  answers.columns.push_back(name);
  answers.estimates.push_back(name);
  values.fields.Remove(name);
  if (values.extra.Find(name) != nullptr) values.fields.Put(values.extra.Take(name));
}

// A trained model's further results follow the task's own, as columns like any other.
void ListExtraResults(const Task& task, const v1::Model& model, Answers& answers) {
  std::set<std::string> names;
  for (const v1::ModelColumn& target : model.targets()) {
    if (FindQuantity(task.targets, target.name()) == nullptr) names.insert(target.name());
  }
  for (const Column& column : answers.results.values.extra.columns()) names.insert(column.name);
  for (const std::string& name : names) ListExtraResult(name, answers);
}

// By the first row that has each, and then as the API lists them.
void OrderAssumed(const Descriptor& row_type, Table& assumed) {
  std::map<std::pair<size_t, int>, std::string> names;
  for (const Column& column : assumed.columns()) {
    size_t row = 0;
    while (row < assumed.size() && !column.Has(row)) ++row;
    const auto* field = row_type.FindFieldByName(column.name);
    if (field != nullptr && row < assumed.size()) names[{row, field->number()}] = column.name;
  }
  Table ordered(assumed.size());
  for (const auto& [place, name] : names) ordered.Put(assumed.Take(name));
  assumed = std::move(ordered);
}

void RestateTable(UnitSystem units, Table& table) {
  Table restated(table.size());
  while (!table.columns().empty()) {
    Column column = table.Take(table.columns().front().name);
    const Restated convert(column.name, units);
    column.name = convert.name();
    if (auto* numbers = std::get_if<std::vector<double>>(&column.cells)) {
      std::ranges::transform(*numbers, numbers->begin(), convert);
    } else if (auto* estimates = std::get_if<std::vector<Estimate>>(&column.cells)) {
      for (Estimate& one : *estimates)
        one = {convert(one.value), convert(one.low), convert(one.high), one.basis};
    }
    restated.Put(std::move(column));
  }
  table = std::move(restated);
}

}  // namespace

Answers::Answers(const Question& question, const v1::Model& model, std::vector<std::string> row_ids,
                 Results row_results, size_t rows_before)
    : results(std::move(row_results)),
      ids(std::move(row_ids)),
      decision(question.decide != nullptr) {
  if (question.row_kind == RowKind::kPlain) {
    for (size_t row = 0; row < ids.size(); ++row) {
      if (ids[row].empty()) ids[row] = std::to_string(rows_before + row + 1);
    }
    for (const v1::ModelColumn& target : model.targets()) ListExtraResult(target.name(), *this);
    return;
  }
  // As in the API's reply, an id that was refused is not repeated.
  for (std::string& id : ids) {
    if (id.size() > kMaxTextBytes) id.clear();
  }
  const Descriptor& type = TypeOfField(*OwnRpcOf(question).response->GetDescriptor(), "results");
  ListColumns(question.results.fields, type, columns, *this);
  if (question.results.series())
    ListColumns(question.results.days, TypeOfField(type, "days"), day_columns, *this);
  if (!decision || !results.values.extra.columns().empty())
    ListExtraResults(*FeatureSetsOf(question.task).front(), model, *this);
  OrderAssumed(TypeOfField(type, "assumed"), results.assumed);
}

void Answers::Restate(UnitSystem system) {
  units = system;
  if (units == UnitSystem::kMetric) return;
  for (Table* table : {&results.values.fields, &results.values.days, &results.assumed})
    RestateTable(units, *table);
  for (auto* names : {&columns, &day_columns, &estimates}) {
    for (std::string& name : *names) name = Restated(name, units).name();
  }
}

}  // namespace furrow
