#include "clients/cli/reports/answer_output.h"

#include <sstream>

#include "clients/cli/io/output.h"
#include "clients/cli/remote/joining.h"
#include "clients/cli/reports/own_rpc.h"
#include "server/service/messages/table_codec.h"

namespace furrow {

void AnswerOutput::AddToTableJson(Results& results) {
  std::vector<ColumnRange> targets;
  for (const v1::ModelColumn& target : model_.targets()) {
    targets.emplace_back().name = target.name();
    results.values.extra.Edit<Estimate>(target.name());  // which is not there if every row failed
  }
  v1::PredictTableResponse part;
  WriteColumns(targets, results, &part);
  for (auto* problems : {part.mutable_warnings(), part.mutable_errors()}) {
    for (v1::RowProblem& problem : *problems) problem.set_row(problem.row() + rows_);
  }
  for (int i = 0; i < part.columns_size(); ++i) {
    for (uint32_t& row : *part.mutable_columns(i)->mutable_nominal_rows()) row += rows_;
    (rows_ == 0 ? table_json_.add_columns() : table_json_.mutable_columns(i))
        ->MergeFrom(part.columns(i));
  }
  part.clear_columns();
  part.mutable_model()->set_name(model_.name());
  part.mutable_model()->set_version(model_.version());
  table_json_.MergeFrom(part);
}

// The reply's one list is its results, so the parts are joined by continuing that list.
absl::Status AnswerOutput::AddJson(Answered& answered) {
  for (RowReport& report : answered.results.reports) MoveError(rows_, 0, report);
  const OwnRpc rpc = OwnRpcOf(question_);
  if (rpc.write_reply == nullptr) {
    AddToTableJson(answered.results);
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(
      const std::string wire,
      rpc.write_reply(model_.name(), model_.version(), answered.ids, answered.results, nullptr));
  const std::unique_ptr<google::protobuf::Message> reply(rpc.response->New());
  if (!reply->ParseFromString(wire)) return absl::InvalidArgumentError("a text is not UTF-8");
  std::ostringstream printed;
  WriteJson(*reply, printed);
  const std::string_view json = printed.view();
  const size_t start = rows_ == 0 ? 0 : json.find('[') + 1;
  const size_t end = json.rfind('}', json.rfind(']')) + 1;
  RETURN_IF_ERROR(spool_.Add(rows_ == 0 ? "" : ","));
  return spool_.Add(json.substr(start, end - start));
}

absl::Status AnswerOutput::AddText(const Answers& answers) {
  if (format_ == OutputFormat::kCsv) {
    csv_.Clear();
    WriteAnswersAsCsv(answers, /*with_header=*/rows_ == 0, csv_);
    return spool_.Add(csv_.text());
  }
  std::ostringstream text;
  WriteAnswersAsTable(answers, text << (rows_ == 0 ? "" : "\n"));
  return spool_.Add(text.view());
}

absl::Status AnswerOutput::Add(Answered answered, const RowPlaces& places) {
  const auto will_print = [this] { return allow_partial_ || problems_.errors() == 0; };
  // JSON is the API's own reply, so it is written before the results are laid out and restated.
  const bool json = format_ == OutputFormat::kJson;
  if (json && will_print()) RETURN_IF_ERROR(AddJson(answered));
  Answers answers(question_, model_, std::move(answered.ids), std::move(answered.results), rows_);
  answers.Restate(units_);
  problems_.Add(answers, places);
  if (!json && will_print()) RETURN_IF_ERROR(AddText(answers));
  rows_ += answers.ids.size();
  return absl::OkStatus();
}

absl::Status AnswerOutput::Finish(std::ostream& out) {
  if (!allow_partial_) RETURN_IF_ERROR(problems_.FirstError());
  RETURN_IF_ERROR(spool_.CopyTo(out));
  if (format_ == OutputFormat::kJson && table_json_.has_model()) {
    WriteJson(table_json_, out);
  } else if (format_ == OutputFormat::kJson) {
    out << "\n ]\n}\n";
  } else if (format_ == OutputFormat::kTable) {
    out << "\nModel " << model_.name() << '@' << model_.version() << ", with 90% intervals.\n";
    problems_.WriteUnusedColumns(out);
  }
  out.flush();
  problems_.Tell();
  return absl::OkStatus();
}

}  // namespace furrow
