#include "server/http/routes/inference_rest.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "server/http/json/inference_json.h"
#include "server/http/json/json_messages.h"
#include "server/http/routes/errors.h"
#include "server/http/routes/routes.h"

namespace furrow {
namespace {

using google::protobuf::Message;

constexpr char kJsonLengthHeader[] = "inference-header-content-length";

struct InferenceRoute {
  std::string_view verb;
  std::string_view path;
  std::string_view rpc;
};

constexpr InferenceRoute kInferenceRoutes[] = {
    {"GET", "/v2", "ServerMetadata"},
    {"GET", "/v2/health/live", "ServerLive"},
    {"GET", "/v2/health/ready", "ServerReady"},
    {"GET", "/v2/models/{name}", "ModelMetadata"},
    {"GET", "/v2/models/{name}/versions/{version}", "ModelMetadata"},
    {"GET", "/v2/models/{name}/ready", "ModelReady"},
    {"GET", "/v2/models/{name}/versions/{version}/ready", "ModelReady"},
    {"POST", "/v2/models/{name}/infer", "ModelInfer"},
    {"POST", "/v2/models/{name}/versions/{version}/infer", "ModelInfer"},
};

// From the path.
struct NamedModel {
  std::string name;
  std::string version;
};

// Clients tell readiness by the status alone.
absl::StatusOr<std::string> ReplyJson(const Message& reply, const NamedModel& model, int& status) {
  if (const auto* metadata = dynamic_cast<const inference::ModelMetadataResponse*>(&reply))
    return MetadataJson(*metadata);
  if (const auto* server = dynamic_cast<const inference::ServerReadyResponse*>(&reply)) {
    status = server->ready() ? 200 : 503;
    // The protocol's text calls this key `live` too.
    return Format(R"({"live":true,"ready":%s})", server->ready() ? "true" : "false");
  }
  if (const auto* one = dynamic_cast<const inference::ModelReadyResponse*>(&reply)) {
    status = one->ready() ? 200 : 404;
    return Format(R"({"name":%s,"ready":%s})", JsonString(model.name),
                  one->ready() ? "true" : "false");
  }
  return ToJson(reply);
}

absl::StatusOr<HttpResponse> AnswerGet(HttpCall& call, const Method& method,
                                       const NamedModel& model) {
  if (call.request().has_body)
    return call.Refuse(method, absl::InvalidArgumentError(call.request().verb + " takes no body"));
  HttpResponse response{.content_type = kJsonType};
  const auto decode = [&](std::string_view /*body*/) {
    // ModelMetadata's is the same, and the others have no fields.
    inference::ModelReadyRequest request;
    request.set_name(model.name);
    request.set_version(model.version);
    return request.SerializeAsString();
  };
  const auto encode = [&](const Message& reply) { return ReplyJson(reply, model, response.status); };
  ASSIGN_OR_RETURN(response.body, call.ServeMessage(method, "", decode, encode));
  response.body += "\n";
  return response;
}

// A page of any site can send the types refused here without the browser asking us first. It can
// send none too, as tritonclient does, but then names its origin.
absl::Status CheckTensorsType(const HttpRequest& request) {
  const std::string type = request.MediaType();
  if (type.empty() || type == kJsonType || type == "application/octet-stream")
    return absl::OkStatus();
  return absl::InvalidArgumentError(Format(
      "Content-Type is %s; expected application/json or application/octet-stream", Quoted(type)));
}

absl::StatusOr<std::string> DecodeInfer(const HttpRequest& http, const NamedModel& model,
                                        std::string_view body, BinaryOutputs* binary) {
  size_t json_bytes = body.size();
  const std::string stated(http.Header(kJsonLengthHeader));
  if (!stated.empty() && (!absl::SimpleAtoi(stated, &json_bytes) || json_bytes > body.size())) {
    return absl::InvalidArgumentError(
        Format("Inference-Header-Content-Length is %s; expected 0 to the body's %d bytes",
               Quoted(stated), body.size()));
  }
  inference::ModelInferRequest request;
  request.set_model_name(model.name);
  request.set_model_version(model.version);
  RETURN_IF_ERROR(
      ReadInferRequest(body.substr(0, json_bytes), body.substr(json_bytes), &request, binary));
  if (request.ByteSizeLong() <= kMaxRequestBytes) return request.SerializeAsString();
  return absl::InvalidArgumentError(
      Format("as bytes, the tensors take over %d MiB; split the request into several calls",
             kMaxRequestBytes >> 20));
}

absl::StatusOr<HttpResponse> AnswerInfer(HttpCall& call, const Method& method,
                                         const NamedModel& model) {
  if (const absl::Status status = CheckTensorsType(call.request()); !status.ok())
    return call.Refuse(method, WithHttpStatus(status, 415));
  ASSIGN_OR_RETURN(const std::string body, call.ReadBody(method, kMaxRequestBytes));
  HttpResponse response{.content_type = kJsonType};
  BinaryOutputs binary;
  const auto decode = [&](std::string_view bytes) {
    return DecodeInfer(call.request(), model, bytes, &binary);
  };
  const auto encode = [&](const Message& reply) {
    const InferBody parts =
        WriteInferResponse(static_cast<const inference::ModelInferResponse&>(reply), binary);
    if (parts.tensor_bytes.empty()) return parts.json + "\n";
    response.content_type = "application/octet-stream";
    response.headers.emplace_back(kJsonLengthHeader, std::to_string(parts.json.size()));
    return parts.json + parts.tensor_bytes;
  };
  ASSIGN_OR_RETURN(response.body, call.ServeMessage(method, body, decode, encode));
  return response;
}

HttpResponse AnswerRoute(HttpCall& call, const InferenceRoute& route, const NamedTexts& fields) {
  if (!AnswersVerb(route.verb, call.request().verb)) {
    const std::string verbs = AllowedVerbs(route.verb);
    HttpResponse response = InferenceError(
        WithHttpStatus(absl::InvalidArgumentError(Format("this path takes %s", verbs)), 405));
    response.headers.emplace_back("Allow", verbs);
    return response;
  }
  NamedModel model;
  for (const auto& [field, text] : fields) (field == "name" ? model.name : model.version) = text;
  absl::StatusOr<HttpResponse> response =
      (route.verb == "GET" ? AnswerGet : AnswerInfer)(call, call.MethodNamed(route.rpc), model);
  return response.ok() ? *std::move(response) : InferenceError(response.status());
}

}  // namespace

void ServeInference(HttpCall& call) {
  std::vector<std::string_view> paths;
  for (const InferenceRoute& route : kInferenceRoutes) {
    if (const auto fields = MatchPath(route.path, call.target().path))
      return call.Reply(AnswerRoute(call, route, *fields));
    paths.push_back(route.path);
  }
  call.Reply(InferenceError(absl::NotFoundError(
      Format("there is no path %s; expected one of %s",
             Quoted("/" + absl::StrJoin(call.target().path, "/")), Listed(paths)))));
}

HttpResponse InferenceError(const absl::Status& error) {
  return {.status = HttpStatusOf(error),
          .content_type = kJsonType,
          .body = Format("{\"error\":%s}\n", JsonString(std::string(error.message())))};
}

}  // namespace furrow
