#include <cmath>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/http/json/inference_json.h"
#include "server/http/json/json_document.h"
#include "server/http/json/wire_fields.h"
#include "server/service/inference/tensors.h"
#include "server/service/messages/limits.h"

namespace furrow {
namespace {

using JsonValue = simdjson::dom::element;
using InferParameters = google::protobuf::Map<std::string, inference::InferParameter>;
using Members = std::map<std::string_view, JsonValue>;

absl::Status MustBe(std::string_view path, std::string_view what) {
  return absl::InvalidArgumentError(Format("%s must be %s", path, what));
}

// Python's JSON writers, tritonclient's among them, spell a missing number NaN, which is not JSON.
std::string WithNullForNan(std::string_view json) {
  std::string text;
  bool in_string = false;
  for (size_t i = 0; i < json.size(); ++i) {
    if (!in_string && json.substr(i).starts_with("NaN")) {
      text += "null";
      i += 2;
      continue;
    }
    text += json[i];
    in_string ^= json[i] == '"';
    if (json[i] == '\\') text += json.substr(++i, 1);
  }
  return text;
}

// Without those that are null.
absl::StatusOr<Members> MembersOf(JsonValue json, std::string_view path,
                                  std::initializer_list<std::string_view> known) {
  if (!json.is_object()) return MustBe(path, "an object");
  const simdjson::dom::object object = json.get_object().value_unsafe();
  Members members;
  for (const auto& [name, value] : object) {
    if (std::ranges::count(known, name) == 0)
      return absl::InvalidArgumentError(
          Format("%s: %s", path, UnknownName("field", known, name).message()));
    if (!value.is_null() && !members.emplace(name, value).second)
      return absl::InvalidArgumentError(Format("%s has %s twice", path, name));
  }
  return members;
}

absl::StatusOr<std::string> TextOf(const Members& members, std::string_view path,
                                   std::string_view name) {
  const auto found = members.find(name);
  if (found != members.end() && found->second.is_string())
    return std::string(found->second.get_string().value_unsafe());
  return MustBe(Format("%s%s%s", path, path.empty() ? "" : ".", name), "text");
}

// Empty if it is absent.
absl::StatusOr<std::vector<JsonValue>> ListOf(const Members& members, std::string_view name) {
  const auto found = members.find(name);
  if (found == members.end()) return std::vector<JsonValue>();
  simdjson::dom::array list;
  if (found->second.get(list) != simdjson::SUCCESS || list.size() > kMaxColumns)
    return MustBe(name, Format("a list of up to %d entries", kMaxColumns));
  std::vector<JsonValue> entries;
  for (const JsonValue entry : list) entries.push_back(entry);
  return entries;
}

// Keeps those that mean something here: clients add many of their own.
absl::Status ReadParameters(const Members& members, InferParameters& parameters) {
  const auto found = members.find("parameters");
  if (found == members.end()) return absl::OkStatus();
  if (!found->second.is_object()) return MustBe("parameters", "an object");
  for (const char* name : {"allow_partial", "binary_data", "binary_data_output", "binary_data_size",
                           "classification", "shared_memory_region"}) {
    JsonValue value;
    if (found->second[name].get(value) != simdjson::SUCCESS || value.is_null()) continue;
    inference::InferParameter& parameter = parameters[name];
    if (value.is_bool()) parameter.set_bool_param(value.get_bool().value_unsafe());
    if (value.is_uint64()) parameter.set_uint64_param(value.get_uint64().value_unsafe());
  }
  return absl::OkStatus();
}

// False if the element is not of the type. Null is a missing number or text.
template <typename Element>
bool AppendElement(JsonValue json, std::string& raw) {
  if constexpr (std::is_floating_point_v<Element>) {
    double number = kAbsent;
    if (!json.is_null() && json.get(number) != simdjson::SUCCESS) return false;
    AppendRaw(static_cast<Element>(number), raw);
  } else if constexpr (std::is_integral_v<Element>) {
    Element whole{};
    if (json.get(whole) != simdjson::SUCCESS) return false;
    AppendRaw(whole, raw);
  } else {
    std::string_view text;
    if (!json.is_null() && json.get(text) != simdjson::SUCCESS) return false;
    AppendRawText(text, raw);
  }
  return true;
}

using ElementAppender = bool (*)(JsonValue, std::string&);

// Whole numbers of any width take eight bytes.
ElementAppender AppenderOf(std::string_view datatype) {
  if (datatype == "BOOL") return AppendElement<bool>;
  if (datatype == "INT64") return AppendElement<int64_t>;
  if (datatype == "UINT64") return AppendElement<uint64_t>;
  if (datatype == kTextsType) return AppendElement<std::string_view>;
  return datatype == "FP32" ? AppendElement<float> : AppendElement<double>;
}

class InputReader {
 public:
  explicit InputReader(std::string_view tensor_bytes) : rest_(tensor_bytes) {}

  size_t bytes_left() const { return rest_.size(); }

  absl::Status Read(JsonValue json, const std::string& path, InputTensor& tensor,
                    std::string& raw) {
    ASSIGN_OR_RETURN(const Members members,
                     MembersOf(json, path, {"name", "datatype", "shape", "parameters", "data"}));
    ASSIGN_OR_RETURN(*tensor.mutable_name(), TextOf(members, path, "name"));
    ASSIGN_OR_RETURN(*tensor.mutable_datatype(), TextOf(members, path, "datatype"));
    RETURN_IF_ERROR(CheckDatatype(tensor));
    RETURN_IF_ERROR(ReadParameters(members, *tensor.mutable_parameters()));
    ASSIGN_OR_RETURN(const size_t length, ReadShape(members, tensor));
    const auto size = tensor.parameters().find("binary_data_size");
    const auto data = members.find("data");
    if ((size == tensor.parameters().end()) == (data == members.end()))
      return BadInput(tensor.name(), "must have either data or the parameter binary_data_size");
    if (data == members.end()) return TakeBytes(tensor, size->second, raw);

    const std::string stated = tensor.datatype();
    if (stated.starts_with("INT")) tensor.set_datatype("INT64");
    if (stated.starts_with("UINT")) tensor.set_datatype("UINT64");
    first_ = elements_;
    append_ = AppenderOf(tensor.datatype());
    RETURN_IF_ERROR(Flatten(data->second, tensor, stated, raw));
    if (elements_ - first_ == length) return absl::OkStatus();
    return BadInput(tensor.name(),
                    Format("has %d elements, and its shape holds %d", elements_ - first_, length));
  }

 private:
  static absl::StatusOr<size_t> ReadShape(const Members& members, InputTensor& tensor) {
    const absl::StatusOr<std::vector<JsonValue>> sizes = ListOf(members, "shape");
    if (!members.contains("shape") || !sizes.ok() ||
        !std::ranges::all_of(*sizes, &JsonValue::is_int64))
      return BadInput(tensor.name(), "must have a shape such as [N], in whole numbers of 64 bits");
    for (const JsonValue size : *sizes) tensor.add_shape(size.get_int64().value_unsafe());
    return LengthOf(tensor);
  }

  absl::Status TakeBytes(const InputTensor& tensor, const inference::InferParameter& size,
                         std::string& raw) {
    if (!size.has_uint64_param() || size.uint64_param() > rest_.size()) {
      return BadInput(
          tensor.name(),
          Format("must have a binary_data_size of 0 to %d, the bytes that are left after "
                 "Inference-Header-Content-Length and the inputs before it",
                 rest_.size()));
    }
    raw = rest_.substr(0, size.uint64_param());
    rest_.remove_prefix(raw.size());
    return absl::OkStatus();
  }

  // The parser has bounded the depth.
  absl::Status Flatten(JsonValue json, const InputTensor& tensor, const std::string& stated,
                       std::string& raw) {
    if (simdjson::dom::array list; json.get(list) == simdjson::SUCCESS) {
      for (const JsonValue entry : list) RETURN_IF_ERROR(Flatten(entry, tensor, stated, raw));
      return absl::OkStatus();
    }
    if (++elements_ > kMaxTensorElements) {
      return absl::InvalidArgumentError(Format(
          "the request has over %d elements; split it into several calls", kMaxTensorElements));
    }
    if (append_(json, raw)) return absl::OkStatus();
    const std::string found = json.is_string()   ? Quoted(json.get_string().value_unsafe())
                              : json.is_object() ? "an object"
                                                 : simdjson::minify(json);
    return BadInput(tensor.name(), Format("has %s in element %d, which is no %s", found,
                                          elements_ - first_ - 1, stated));
  }

  std::string_view rest_;
  size_t elements_ = 0;  // of all tensors so far
  size_t first_ = 0;     // of this one
  ElementAppender append_ = nullptr;
};

absl::Status ReadOutputs(const Members& members, inference::ModelInferRequest* request,
                         BinaryOutputs* binary) {
  ASSIGN_OR_RETURN(const std::vector<JsonValue> outputs, ListOf(members, "outputs"));
  for (const JsonValue json : outputs) {
    const std::string path = Format("outputs[%d]", request->outputs_size());
    auto& output = *request->add_outputs();
    ASSIGN_OR_RETURN(const Members own, MembersOf(json, path, {"name", "parameters"}));
    ASSIGN_OR_RETURN(*output.mutable_name(), TextOf(own, path, "name"));
    RETURN_IF_ERROR(ReadParameters(own, *output.mutable_parameters()));
    if (output.parameters().contains("binary_data"))
      binary->by_name[output.name()] = output.parameters().at("binary_data").bool_param();
  }
  binary->all = request->parameters().contains("binary_data_output") &&
                request->parameters().at("binary_data_output").bool_param();
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadInferRequest(std::string_view json, std::string_view tensor_bytes,
                              inference::ModelInferRequest* request, BinaryOutputs* binary) {
  std::string respelled;
  if (json.find("NaN") != std::string_view::npos) json = respelled = WithNullForNan(json);
  simdjson::dom::parser parser;
  ASSIGN_OR_RETURN(const JsonValue root, ParseJson(json, parser));
  // Some clients repeat the path's model in the body.
  ASSIGN_OR_RETURN(const Members members, MembersOf(root, "the body",
                                                    {"id", "parameters", "inputs", "outputs",
                                                     "model_name", "model_version"}));
  if (members.contains("id")) {
    ASSIGN_OR_RETURN(*request->mutable_id(), TextOf(members, "", "id"));
  }
  RETURN_IF_ERROR(ReadParameters(members, *request->mutable_parameters()));
  RETURN_IF_ERROR(ReadOutputs(members, request, binary));
  ASSIGN_OR_RETURN(const std::vector<JsonValue> inputs, ListOf(members, "inputs"));
  InputReader reader(tensor_bytes);
  for (const JsonValue input : inputs) {
    const std::string path = Format("inputs[%d]", request->inputs_size());
    RETURN_IF_ERROR(
        reader.Read(input, path, *request->add_inputs(), *request->add_raw_input_contents()));
  }
  if (reader.bytes_left() == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      Format("the body ends with %d bytes that belong to no input", reader.bytes_left()));
}

}  // namespace furrow
