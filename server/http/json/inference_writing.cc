#include <fmt/compile.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "engine/data/text.h"
#include "server/http/json/inference_json.h"
#include "server/http/routes/errors.h"
#include "server/service/inference/tensors.h"

namespace furrow {
namespace {

// Most texts have nothing to escape.
void AppendQuoted(std::string_view text, std::string& json) {
  const auto plain = [](uint8_t byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
  };
  if (std::ranges::all_of(text, plain)) {
    json += '"';
    json += text;
    json += '"';
  } else {
    json += JsonString(text);
  }
}

void CloseList(std::string& json) {
  if (json.back() == ',') json.pop_back();
  json += ']';
}

// Leaves the object open. Protobuf's own JSON would put a shape's numbers in quotes.
template <typename Tensor>
void OpenTensor(const Tensor& tensor, std::string& json) {
  json += R"({"name":)";
  AppendQuoted(tensor.name(), json);
  absl::StrAppend(&json, R"(,"datatype":")", tensor.datatype(), R"(","shape":[)");
  for (const int64_t size : tensor.shape()) absl::StrAppend(&json, size, ",");
  CloseList(json);
}

template <typename Items, typename Writer>
std::string Joined(const Items& items, const Writer& to_json) {
  return absl::StrJoin(items, ",", [&](std::string* out, auto& item) { *out += to_json(item); });
}

// Each of these follows every element with a comma.

void AppendNumbers(std::string_view raw, std::string& json) {
  constexpr size_t kLongestNumber = 25;
  const size_t start = json.size();
  json.resize(start + raw.size() / sizeof(double) * kLongestNumber);
  char* end = json.data() + start;
  for (double number = 0; TakeRaw(raw, &number);) {
    end = std::isfinite(number) ? fmt::format_to(end, FMT_COMPILE("{},"), number)
                                : fmt::format_to(end, FMT_COMPILE("null,"));
  }
  json.resize(end - json.data());
}

void AppendTexts(std::string_view raw, std::string& json) {
  for (std::string_view text; TakeRaw(raw, &text); json += ',') AppendQuoted(text, json);
}

}  // namespace

InferBody WriteInferResponse(const inference::ModelInferResponse& response,
                             const BinaryOutputs& binary) {
  const std::string parameters = Joined(response.parameters(), [](const auto& entry) {
    const inference::InferParameter& value = entry.second;
    return JsonString(entry.first) + ":" +
           (value.has_string_param() ? JsonString(value.string_param())
                                     : std::to_string(value.int64_param()));
  });
  InferBody body;
  body.json.reserve(3 * response.ByteSizeLong());
  body.json += R"({"model_name":)";
  AppendQuoted(response.model_name(), body.json);
  body.json += R"(,"model_version":)";
  AppendQuoted(response.model_version(), body.json);
  body.json += R"(,"id":)";
  AppendQuoted(response.id(), body.json);
  absl::StrAppend(&body.json, R"(,"parameters":{)", parameters, R"(},"outputs":[)");
  for (int i = 0; i < response.outputs_size(); ++i) {
    const auto& output = response.outputs(i);
    const std::string& raw = response.raw_output_contents(i);
    OpenTensor(output, body.json);
    const auto own = binary.by_name.find(output.name());
    if (own == binary.by_name.end() ? binary.all : own->second) {
      body.json += Format(R"(,"parameters":{"binary_data_size":%d})", raw.size());
      body.tensor_bytes += raw;
    } else {
      body.json += R"(,"data":[)";
      (output.datatype() == kTextsType ? AppendTexts : AppendNumbers)(raw, body.json);
      CloseList(body.json);
    }
    body.json += "},";
  }
  CloseList(body.json);
  body.json += '}';
  return body;
}

std::string MetadataJson(const inference::ModelMetadataResponse& metadata) {
  const auto tensor_json = [](const auto& tensor) {
    std::string json;
    OpenTensor(tensor, json);
    return json + "}";
  };
  return Format(R"({"name":%s,"versions":[%s],"platform":%s,"inputs":[%s],"outputs":[%s]})",
                JsonString(metadata.name()), Joined(metadata.versions(), JsonString),
                JsonString(metadata.platform()), Joined(metadata.inputs(), tensor_json),
                Joined(metadata.outputs(), tensor_json));
}

}  // namespace furrow
