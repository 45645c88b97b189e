#include <algorithm>
#include <filesystem>
#include <iostream>

#include "clients/cli/io/output.h"
#include "clients/cli/io/output_file.h"
#include "clients/cli/remote/deletion.h"
#include "clients/cli/remote/download.h"
#include "clients/cli/reports/full_report.h"
#include "clients/cli/reports/html_report.h"
#include "clients/cli/reports/model_report.h"
#include "engine/data/text.h"
#include "engine/model/artifact_file.h"
#include "server/registry/sources.h"

namespace furrow {
namespace {

std::string StatusOf(const v1::Model& model) {
  if (!model.load_error().empty()) return model.load_error();
  return model.source() == "stored" && model.aliases().empty() ? "stored" : "serving";
}

// The NAME of NAME/VERSION.furrow or of NAME.furrow.
std::string NameInPath(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!ParseVersion(file.stem().string())) return file.stem();
  return std::filesystem::absolute(file, ignored).lexically_normal().parent_path().filename();
}

std::vector<std::string> HistoryLine(const v1::Change& change) {
  return {TimeText(change.create_time()),
          change.name(),
          change.action(),
          change.alias(),
          VersionText(change.version()),
          VersionText(change.previous_version()),
          change.actor(),
          change.note()};
}

// A rollout's line has the serving version as its previous one, which would read as if the alias
// had moved.
v1::Change ForReading(v1::Change change) {
  constexpr std::string_view kOfRollouts[] = {"shadow", "canary", "stop", "withdraw"};
  if (std::ranges::count(kOfRollouts, change.action()) == 0) return change;
  change.set_note(Format("beside version %d%s%s", change.previous_version(),
                         change.note().empty() ? "" : ": ", change.note()));
  change.clear_previous_version();
  return change;
}

template <typename Method, typename Request>
absl::Status MoveAlias(const ManageFlags& flags, Method method, Request request) {
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(flags.service));
  request.set_alias(flags.alias);
  v1::AliasMove move;
  RETURN_IF_ERROR(connection.Call(method, request, &move));
  std::string line = Format("%s@%s is version %d", move.name(), move.alias(), move.version());
  if (move.previous_version() == move.version()) {
    line += " already";
  } else if (move.previous_version() != 0) {
    line += Format(", and was %d", move.previous_version());
  }
  if (!move.note().empty()) line += Format(" (%s)", move.note());
  WriteLineOrJson(line, move, flags.format, std::cout);
  return absl::OkStatus();
}

}  // namespace

absl::Status RunModelsList(const ManageFlags& flags) {
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(flags.service));
  ASSIGN_OR_RETURN(const auto all, connection.List(&ModelStub::ListModels));
  Sheet sheet = {{"name", "version", "aliases", "task", "source", "status"}};
  for (const v1::Model& model : all.models()) {
    const std::vector<std::string> aliases(model.aliases().begin(), model.aliases().end());
    sheet.push_back({model.name(), std::to_string(model.version()), Listed(aliases), model.task(),
                     model.source(), StatusOf(model)});
  }
  WriteSheetOrJson(sheet, all, flags.format, std::cout);
  return absl::OkStatus();
}

absl::Status RunModelsShow(const ManageFlags& flags) {
  std::string ref = flags.subject;
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(flags.service, ref));
  ASSIGN_OR_RETURN(const v1::Model model, connection.GetModel(ref));
  WriteModelReport(model, flags.format, std::cout);
  return absl::OkStatus();
}

absl::Status RunModelsReport(const ManageFlags& flags) {
  if (flags.subject.ends_with(kArtifactExtension)) {
    return absl::InvalidArgumentError(
        "a model's file holds no report; train with --report to print one, or with --name to store "
        "it");
  }
  const bool html = flags.format == OutputFormat::kHtml;
  RETURN_IF_ERROR(CheckOutput(flags.file, html ? ".html" : ""));
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(flags.service));
  ASSIGN_OR_RETURN(const v1::Model model, connection.GetModel(flags.subject));
  // By its number, as an alias may move between the two calls.
  ASSIGN_OR_RETURN(const v1::Report report, connection.GetReport(VersionRef(model)));
  return WriteWhole(flags.file, [&](std::ostream& out) {
    html ? WriteHtmlReport(model, report, out) : WriteFullReport(report, flags.format, out);
    return absl::OkStatus();
  });
}

absl::Status RunModelsHistory(const ManageFlags& flags) {
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(flags.service));
  v1::ListChangesRequest request;
  request.set_name(flags.subject);
  ASSIGN_OR_RETURN(const auto all, connection.List(&ModelStub::ListChanges, request));
  Sheet sheet = {{"time", "name", "action", "alias", "version", "previous", "actor", "note"}};
  const bool table = flags.format == OutputFormat::kTable;
  for (const v1::Change& change : all.changes()) {
    sheet.push_back(HistoryLine(table ? ForReading(change) : change));
  }
  // In parts, a long note would stand far from its action.
  table ? WriteWholeLines(sheet, std::cout) : WriteSheetOrJson(sheet, all, flags.format, std::cout);
  return absl::OkStatus();
}

absl::Status RunModelsExport(const ManageFlags& flags) {
  v1::ExportModelRequest request;
  request.set_model(flags.subject);
  return Download(flags.service, &ModelStub::ExportModel, request, flags.file, kArtifactExtension);
}

absl::Status RunModelsImport(const ManageFlags& flags) {
  const std::string name = flags.subject.empty() ? NameInPath(flags.file) : flags.subject;
  absl::StatusOr<std::string> bytes = ReadModelFile(flags.file);
  if (!bytes.ok()) {
    return {bytes.status().code(),
            Format("%s was refused: %s", flags.file, bytes.status().message())};
  }
  if (flags.subject.empty() && !CheckModelName(name).ok()) {
    return absl::InvalidArgumentError(
        Format("%s cannot name a model; give one with --name", Quoted(name)));
  }
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(flags.service));
  v1::ImportModelRequest opening;
  opening.mutable_header()->set_name(name);
  opening.mutable_header()->set_size_bytes(bytes->size());
  ASSIGN_OR_RETURN(const v1::Model model, connection.Send(&ModelStub::ImportModel, opening,
                                                          {{flags.file, *std::move(bytes)}}));
  WriteLineOrJson(Format("%s is %s", VersionRef(model),
                         model.aliases().empty() ? "stored, and not serving" : "now serving"),
                  model, flags.format, std::cout);
  return absl::OkStatus();
}

absl::Status RunModelsPromote(const ManageFlags& flags) {
  v1::PromoteModelRequest request;
  request.set_model(flags.subject);
  request.set_force(flags.force);
  return MoveAlias(flags, &ModelStub::PromoteModel, request);
}

absl::Status RunModelsRollback(const ManageFlags& flags) {
  v1::RollBackModelRequest request;
  request.set_name(flags.subject);
  return MoveAlias(flags, &ModelStub::RollBackModel, request);
}

absl::Status RunModelsUnalias(const ManageFlags& flags) {
  v1::DeleteAliasRequest request;
  request.set_name(flags.subject);
  request.set_alias(flags.alias);
  return Delete(flags, &ModelStub::DeleteAlias, request,
                Format("the alias %s@%s", flags.subject, flags.alias));
}

absl::Status RunModelsDelete(const ManageFlags& flags) {
  v1::DeleteModelRequest request;
  request.set_model(flags.subject);
  return Delete(flags, &ModelStub::DeleteModel, request, flags.subject);
}

}  // namespace furrow
