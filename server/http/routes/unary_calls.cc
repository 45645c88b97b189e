#include <re2/re2.h>

#include "engine/data/files/exports/open_meteo.h"
#include "server/http/json/json_messages.h"
#include "server/http/routes/errors.h"
#include "server/http/routes/file_predictions.h"

namespace furrow {
namespace {

// No log and no GeoJSON begins with the name of one of a request's fields.
bool HoldsFiles(const RoutedCall& call) {
  if (call.route.takes != Takes::kRequestOrFiles) return call.route.takes == Takes::kFiles;
  // The URL alone can say what to remove.
  if (call.body.empty() && call.http.request().verb == "DELETE") return false;
  static const RE2 kFirstKey(R"re(^\s*\{\s*"(\w+)")re");
  std::string key;
  if (call.http.request().MediaType() != kJsonType ||
      !RE2::PartialMatch(call.body, kFirstKey, &key))
    return true;
  const google::protobuf::Descriptor& request = *call.method.descriptor->input_type();
  return request.FindFieldByName(key) == nullptr &&
         request.FindFieldByCamelcaseName(key) == nullptr;
}

bool TakesDays(const google::protobuf::Descriptor& request) {
  const google::protobuf::FieldDescriptor* rows = request.FindFieldByName("rows");
  return rows != nullptr && rows->message_type()->FindFieldByName("days") != nullptr;
}

}  // namespace

void ServeUnary(RoutedCall& call) {
  if (call.route.takes == Takes::kJsonOrFiles) {
    const std::string type = call.http.request().MediaType();
    const bool weather = TakesDays(*call.method.descriptor->input_type()) && IsOpenMeteo(call.body);
    if (weather || (!type.empty() && type != kJsonType)) return PredictFromFiles(call);
  }
  const auto decode = [&call](std::string_view /*body*/) -> absl::StatusOr<std::string> {
    if (!HoldsFiles(call)) return call.Request();
    ASSIGN_OR_RETURN(std::string wire, call.UrlFields());
    ASSIGN_OR_RETURN(const std::vector<BodyFile> files, call.Files());
    return wire + InputFilesToWire(*call.method.descriptor->input_type(), files);
  };
  const auto encode = [&call](std::string_view reply) {
    return WireToJson(reply, *call.method.descriptor->output_type());
  };
  call.ReplyWithJson(call.http.Serve(call.method, call.body, {decode, encode}));
}

}  // namespace furrow
