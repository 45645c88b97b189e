#include <algorithm>
#include <iostream>

#include "clients/cli/io/input.h"
#include "clients/cli/io/output.h"
#include "clients/cli/reports/answer_output.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/decisions/questions.h"
#include "server/service/messages/file_requests.h"

namespace furrow {
namespace {

std::unique_ptr<Exchange> ExchangeFor(const Question& question) {
  std::unique_ptr<Exchange> exchange = MakeRowExchange(question);
  return exchange != nullptr ? std::move(exchange) : MakeTableExchange();
}

// Merges the files that are requests as JSON into the exchange, and returns the tables.
absl::StatusOr<std::vector<FileStream>> OpenInput(const PredictFlags& flags, Exchange& exchange) {
  if (flags.files.empty() && flags.read.sets.empty())
    return absl::InvalidArgumentError("name a file, or give one row's values with --set");
  if (flags.files.empty()) return std::vector<FileStream>{{"", files::BlocksOfBytes("id\n1\n")}};
  std::vector<FileStream> tables;
  for (const std::string& path : flags.files) {
    ASSIGN_OR_RETURN(PeekedFile file, Peek(path));
    if (!IsJson(file.start)) {
      tables.push_back({file.start.name, std::move(file.whole)});
      continue;
    }
    NamedBytes request{file.start.name};
    RETURN_IF_ERROR(files::ReadToEnd(request.name, file.whole, request.bytes));
    RETURN_IF_ERROR(MergeJson(request, &exchange.request()));
  }
  const bool plain = tables.empty() && flags.read.sets.empty() && flags.read.maps.empty();
  if (tables.size() == flags.files.size() || plain) return tables;
  return absl::InvalidArgumentError("a JSON request cannot be mixed with tables, --set or --map");
}

}  // namespace

absl::Status RunPredict(const PredictFlags& flags, const ServiceFlags& service,
                        OutputFormat format) {
  ASSIGN_OR_RETURN(const Question question, FindQuestion(flags.task));
  ASSIGN_OR_RETURN(const Task* task, FindTask(question.task));
  const std::unique_ptr<Exchange> json = ExchangeFor(question);
  ASSIGN_OR_RETURN(const std::vector<FileStream> tables, OpenInput(flags, *json));
  std::string ref = flags.model.empty() ? json->requested_model() : flags.model;
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(service, ref));
  ASSIGN_OR_RETURN(const v1::Model model, ModelOfTask(connection, *task, ref));
  OneVersion version(connection, ref.empty() ? VersionRef(model) : ref, model);

  AnswerOutput output(version.model(), format, flags.units,
                      flags.read.allow_partial || json->allows_partial());
  if (tables.empty()) {
    RETURN_IF_ERROR(json->Run(version));
    RETURN_IF_ERROR(output.Add(*json, RowPlaces()));
    return output.Finish(std::cout);
  }
  FileReading reading(question, model, flags.read);
  const absl::Status read = reading.Stream(tables, [&](FileRows rows) -> absl::Status {
    const std::unique_ptr<Exchange> exchange = ExchangeFor(question);
    exchange->SetRows(rows);
    RETURN_IF_ERROR(exchange->Run(version));
    AddFileProblems(rows.warnings, rows.errors, &exchange->response());
    return output.Add(*exchange, rows.places);
  });
  for (const std::string& note : reading.account().notes) Tell("note", note);
  RETURN_IF_ERROR(read);
  if (const std::string unused = reading.UnusedColumns(); !unused.empty()) Tell("warning", unused);
  return output.Finish(std::cout);
}

}  // namespace furrow
