#include <algorithm>
#include <iostream>

#include "clients/cli/io/input.h"
#include "clients/cli/io/output.h"
#include "clients/cli/reports/answer_output.h"
#include "clients/cli/reports/own_rpc.h"
#include "engine/data/files/text/utf8.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/decisions/questions.h"
#include "server/service/messages/file_rows.h"

namespace furrow {
namespace {

// What every task's request says besides its rows.
const google::protobuf::FieldDescriptor* SettingOf(const google::protobuf::Message& request,
                                                   const std::string& name) {
  return request.GetDescriptor()->FindFieldByName(name);
}

// Merges the files that are requests as JSON into `json`, and returns the tables.
absl::StatusOr<std::vector<FileStream>> OpenInput(const PredictFlags& flags,
                                                  google::protobuf::Message& json) {
  if (flags.files.empty() && flags.read.sets.empty())
    return absl::InvalidArgumentError("name a file, or give one row's values with --set");
  for (const std::string& setting : flags.read.sets) {
    if (IsUtf8(setting)) continue;
    return absl::InvalidArgumentError(Format("--set %s is not UTF-8", EscapedUnlessUtf8(setting)));
  }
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
    RETURN_IF_ERROR(MergeJson(request, &json));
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
  const std::unique_ptr<google::protobuf::Message> json(OwnRpcOf(question).request->New());
  ASSIGN_OR_RETURN(const std::vector<FileStream> tables, OpenInput(flags, *json));
  const google::protobuf::Reflection& settings = *json->GetReflection();
  std::string ref =
      flags.model.empty() ? settings.GetString(*json, SettingOf(*json, "model")) : flags.model;
  ASSIGN_OR_RETURN(const Connection connection, ref.empty()
                                                    ? Connection::OpenForBuiltin(service, *task)
                                                    : Connection::Open(service, ref));
  ASSIGN_OR_RETURN(const v1::Model model, ModelOfTask(connection, *task, ref));
  OneVersion version(connection, ref.empty() ? VersionRef(model) : ref, model);

  Exchange exchange(question, version);
  AnswerOutput output(
      question, version.model(), format, flags.units,
      flags.read.allow_partial || settings.GetBool(*json, SettingOf(*json, "allow_partial")));
  if (tables.empty()) {
    ASSIGN_OR_RETURN(Answered answered, exchange.Ask(*json));
    RETURN_IF_ERROR(output.Add(std::move(answered), RowPlaces()));
    return output.Finish(std::cout);
  }
  FileReading reading(question, model, flags.read);
  const absl::Status read = reading.Stream(tables, [&](FileRows rows) -> absl::Status {
    ASSIGN_OR_RETURN(Answered answered, exchange.Ask(std::move(rows.rows)));
    rows.AddProblemsTo(answered.results);
    return output.Add(std::move(answered), rows.places);
  });
  for (const std::string& note : reading.account().notes) Tell("note", note);
  RETURN_IF_ERROR(read);
  if (const std::string unused = reading.UnusedColumns(); !unused.empty()) Tell("warning", unused);
  return output.Finish(std::cout);
}

}  // namespace furrow
