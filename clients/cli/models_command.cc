#include <iostream>

#include "clients/cli/connection.h"
#include "clients/cli/model_report.h"
#include "clients/cli/output.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"

namespace furrow {

absl::Status RunModelsList(const ServiceFlags& service, OutputFormat format) {
  std::string no_ref;
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(service, no_ref));
  v1::ListModelsRequest request;
  v1::ListModelsResponse all;
  do {
    v1::ListModelsResponse page;
    RETURN_IF_ERROR(connection.Call(&v1::ModelService::Stub::ListModels, request, &page));
    all.mutable_models()->MergeFrom(page.models());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());

  Sheet sheet = {{"name", "version", "aliases", "task", "source", "status"}};
  for (const v1::Model& model : all.models()) {
    const std::vector<std::string> aliases(model.aliases().begin(), model.aliases().end());
    sheet.push_back({model.name(), std::to_string(model.version()), Listed(aliases), model.task(),
                     model.source(), model.load_error().empty() ? "serving" : model.load_error()});
  }
  if (format == OutputFormat::kJson) WriteJson(all, std::cout);
  if (format == OutputFormat::kTable) WriteAligned(sheet, /*key_columns=*/2, std::cout);
  if (format == OutputFormat::kCsv) {
    for (const auto& line : sheet) WriteCsvLine(line, std::cout);
  }
  return absl::OkStatus();
}

absl::Status RunModelsShow(const std::string& ref, const ServiceFlags& service,
                           OutputFormat format) {
  std::string name = ref;
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(service, name));
  ASSIGN_OR_RETURN(const v1::Model model, connection.GetModel(name));
  WriteModelReport(model, format, std::cout);
  return absl::OkStatus();
}

}  // namespace furrow
