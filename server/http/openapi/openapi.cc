#include "server/http/openapi/openapi.h"

#include <google/protobuf/descriptor.pb.h>

#include <set>

#include "engine/data/embedded_file.h"
#include "server/http/json/wire_fields.h"
#include "server/http/openapi/openapi_choices.h"
#include "server/http/openapi/openapi_examples.h"
#include "server/http/openapi/openapi_schemas.h"
#include "server/http/routes/errors.h"
#include "server/http/routes/parameters.h"
#include "server/http/routes/routes.h"

namespace furrow {

// One FileDescriptorSet, of the API with its comments.
EmbeddedFiles ApiDescriptors();

namespace {

using google::protobuf::Descriptor;
using google::protobuf::MethodDescriptor;

// What has no message in the protos.
constexpr char kFrame[] = R"({
  "openapi": "3.0.3",
  "info": {
    "title": "Furrow",
    "description": "An unknown field is an error. A reply leaves out what is empty, false or unknown. A field with `enum` takes no other value. One with `x-extensible-enum` lists the usual values, and may have others."
  },
  "security": [{"token": []}, {}],
  "paths": {},
  "components": {
    "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    "schemas": {
      "Error": {"type": "object", "required": ["error"], "properties": {"error": {
        "type": "object", "required": ["code", "status", "message"], "properties": {
          "code": {"type": "integer", "description": "The HTTP status."},
          "status": {"type": "string", "description": "The gRPC status, such as INVALID_ARGUMENT."},
          "message": {"type": "string"},
          "field": {"type": "string", "description": "The one at fault, such as rows[3].depth_cm."},
          "problem": {"$ref": "#/components/schemas/Problem"}}}}},
      "File": {"type": "string", "format": "binary"},
      "Files": {"type": "object", "properties": {
        "file": {"type": "array", "items": {"$ref": "#/components/schemas/File"}}}},
      "Notes": {"type": "object", "properties": {"notes": {
        "type": "array", "items": {"type": "string"},
        "description": "What the readers noticed, if the body held files."}}},
      "LogReport": {"type": "object", "properties": {
        "notes": {"type": "array", "items": {"type": "string"}},
        "jobs": {"type": "array", "items": {"$ref": "#/components/schemas/JobSummary"}},
        "geojson": {"type": "object", "description": "The tracks, if they were asked for."}}}
    }
  }
})";

Json Named(const std::string& schema) { return {{"$ref", "#/components/schemas/" + schema}}; }

Json Content(const char* media_type, const Json& schema) {
  return {{media_type, {{"schema", schema}}}};
}

class DocumentWriter {
 public:
  DocumentWriter() {
    const std::string_view bytes = ApiDescriptors().front().bytes;
    google::protobuf::FileDescriptorSet files;
    files.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
    for (const auto& file : files.file()) pool_.BuildFile(file);
    document_["info"]["version"] = FURROW_VERSION;
    Json& error = document_["components"]["schemas"]["Error"]["properties"]["error"];
    error["properties"]["status"]["enum"] = ErrorStatusNames();
  }

  void Add(const Route& route, const Method& method) {
    const MethodDescriptor& rpc = *pool_.FindMethodByName(method.descriptor->full_name());
    // Two routes may share an RPC.
    std::string id = rpc.name();
    if (!ids_.insert(id).second) id += "OfJob";
    Json operation = {
        {"operationId", id},
        {"tags", {rpc.service()->name()}},
        {"description", std::string(absl::StripAsciiWhitespace(Format(
                            "%s Scope: %s.", CommentOn(rpc), ScopeNames(method.scopes, " or "))))},
        {"parameters", Parameters(route, rpc)},
        {"responses",
         {{"200", {{"description", "Done."}, {"content", Response(route, rpc)}}},
          {"default",
           {{"description", "An error."}, {"content", Content(kJsonType, Named("Error"))}}}}}};
    if (route.takes != Takes::kNothing) operation["requestBody"]["content"] = Body(route, rpc);
    AddExamples(operation);
    document_["paths"][std::string(route.path)][absl::AsciiStrToLower(std::string(route.verb))] =
        operation;
  }

  std::string Finish() {
    for (const auto& [name, schema] : schemas_.all())
      document_["components"]["schemas"][name] = schema;
    return document_.dump(2) + "\n";
  }

 private:
  Json Parameter(const Field& field, bool in_path) {
    return {{"name", field.name()},
            {"in", in_path ? "path" : "query"},
            {"required", in_path},
            {"description", CommentOn(field)},
            {"schema", schemas_.OfField(field)}};
  }

  Json Parameters(const Route& route, const MethodDescriptor& rpc) {
    const Descriptor& type = DescribedByUrl(rpc);
    Json parameters = Json::array();
    for (int i = 0; i < type.field_count(); ++i) {
      if (route.path.find(Format("{%s}", type.field(i)->name())) == std::string_view::npos)
        continue;
      parameters.push_back(Parameter(*type.field(i), /*in_path=*/true));
    }
    if (route.takes == Takes::kJson) return parameters;
    const std::vector<const Field*> fields = route.takes == Takes::kJsonOrFiles
                                                 ? PredictionQueryFields(type)
                                                 : QueryFields(type, route.path);
    for (const Field* field : fields) parameters.push_back(Parameter(*field, /*in_path=*/false));
    return parameters;
  }

  Json Body(const Route& route, const MethodDescriptor& rpc) {
    Json content = Json::object();
    if (route.takes != Takes::kFiles)
      content = Content(kJsonType, schemas_.Reference(*rpc.input_type()));
    if (route.takes == Takes::kJson) return content;
    content.update(Content("application/octet-stream", Named("File")));
    content.update(Content("text/csv", Named("File")));
    content.update(Content("multipart/form-data", Named("Files")));
    return content;
  }

  Json Response(const Route& route, const MethodDescriptor& rpc) {
    const Descriptor& type = *rpc.output_type();
    switch (route.gives) {
      case Gives::kCsv:
        return Content("text/csv", {{"type", "string"}});
      case Gives::kModelFile:
        return Content("application/octet-stream", Named("File"));
      case Gives::kEvents:
        return Content("text/event-stream", schemas_.Reference(type));
      case Gives::kLogReport:
        schemas_.OfField(*type.FindFieldByName("summary"));
        return Content(kJsonType, Named("LogReport"));
      case Gives::kJson:
        break;
    }
    const Json reply = schemas_.Reference(type);
    if (route.takes != Takes::kJsonOrFiles) return Content(kJsonType, reply);
    return Content(kJsonType, {{"allOf", Json::array({reply, Named("Notes")})}});
  }

  google::protobuf::DescriptorPool pool_;
  Schemas schemas_;
  std::set<std::string> ids_;
  Json document_ = Json::parse(kFrame);
};

}  // namespace

const std::string& OpenApiDocument(std::span<const Method> methods) {
  static const std::string document = [methods] {
    DocumentWriter writer;
    for (const Route& route : Routes()) {
      for (const Method& method : methods) {
        if (method.descriptor->name() == route.rpc) writer.Add(route, method);
      }
    }
    return writer.Finish();
  }();
  return document;
}

}  // namespace furrow
