#include "server/http/routes/routed_call.h"

#include "engine/data/files/exports/open_meteo.h"
#include "furrow/v1/dataset.pb.h"
#include "server/http/json/json_messages.h"
#include "server/http/routes/errors.h"
#include "server/http/routes/parameters.h"

namespace furrow {

absl::StatusOr<std::string> RoutedCall::UrlFields() const {
  return UrlToWire(DescribedByUrl(*method.descriptor), route.path, path_fields,
                   http.target().query);
}

absl::StatusOr<std::string> RoutedCall::Request() const {
  for (const auto& [name, text] : http.target().query) {
    if (route.takes != Takes::kJsonOrFiles ||
        v1::ReadSettings::descriptor()->FindFieldByName(name) == nullptr)
      continue;
    return absl::InvalidArgumentError(
        Format("%s says how to read files, and the body is a request as JSON", name));
  }
  ASSIGN_OR_RETURN(std::string fields, UrlFields());
  if (body.empty()) return fields;
  NamedTexts given = path_fields;
  std::ranges::copy(http.target().query, std::back_inserter(given));
  ASSIGN_OR_RETURN(std::string wire, JsonToWire(body, *method.descriptor->input_type(), given));
  wire += fields;
  return wire;
}

absl::StatusOr<std::vector<BodyFile>> RoutedCall::Files() const {
  const bool reads_json = route.takes == Takes::kRequestOrFiles || route.rpc == "UploadLog";
  if (http.request().MediaType() == kJsonType && !reads_json && !IsOpenMeteo(body)) {
    return WithHttpStatus(
        absl::InvalidArgumentError("the body is JSON; expected a file, as text/csv, "
                                   "application/octet-stream or multipart/form-data"),
        415);
  }
  return FilesIn(http.request(), body);
}

void RoutedCall::ReplyWithJson(absl::StatusOr<std::string> json) const {
  if (!json.ok()) return ReplyWithError(json.status());
  http.Reply({.content_type = kJsonType, .body = *std::move(json) + "\n"});
}

void RoutedCall::ReplyWithError(const absl::Status& error) const {
  http.Reply(ErrorResponse(error));
}

}  // namespace furrow
