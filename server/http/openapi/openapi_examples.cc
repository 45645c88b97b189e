#include "server/http/openapi/openapi_examples.h"

#include "engine/data/embedded_file.h"

namespace furrow {

EmbeddedFiles ApiExamples();

void AddExamples(Json& operation) {
  static const Json all = Json::parse(ApiExamples().front().bytes);
  const Json examples = all.value(operation["operationId"].get<std::string>(), Json::object());
  const Json parameters = examples.value("parameters", Json::object());
  for (Json& parameter : operation["parameters"]) {
    const std::string name = parameter["name"];
    if (parameters.contains(name)) parameter["example"] = parameters[name];
  }
  const Json bodies = examples.value("body", Json::object());
  for (const auto& [media_type, body] : bodies.items())
    operation["requestBody"]["content"][media_type]["example"] = body;
  for (const auto& [key, status] : {std::pair("reply", "200"), std::pair("error", "default")}) {
    if (examples.contains(key))
      operation["responses"][status]["content"].front()["example"] = examples[key];
  }
}

}  // namespace furrow
