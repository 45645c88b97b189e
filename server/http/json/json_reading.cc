#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <bitset>
#include <cmath>
#include <unordered_set>

#include "absl/container/inlined_vector.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "furrow/v1/columns.pb.h"
#include "furrow/v1/common.pb.h"
#include "server/http/json/json_document.h"
#include "server/http/json/json_messages.h"
#include "server/http/json/wire_fields.h"
#include "server/service/messages/limits.h"
#include "server/service/messages/wire_writer.h"

namespace furrow {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::ListValue;
using Element = simdjson::dom::element;
using ElementType = simdjson::dom::element_type;

// An error's path is put together on the way out, so that a good request pays nothing for it.
absl::Status At(std::string_view step, const absl::Status& error) {
  Problem problem = ToProblem(error);
  if ((step == "rows" && problem.row) || (step == "days" && problem.day)) return error;
  const bool member = !problem.field.empty() && !problem.field.starts_with('[');
  problem.field = Format("%s%s%s", step, member ? "." : "", problem.field);
  return ToStatus(problem);
}

// A field of a row or a day keeps its bare name, as in any other problem.
absl::Status AtElement(const Field& list, size_t index, const absl::Status& error) {
  Problem problem = ToProblem(error);
  if ((problem.field.empty() && !problem.day) || (list.name() != "rows" && list.name() != "days"))
    return At(Format("[%d]", index), error);
  (list.name() == "rows" ? problem.row : problem.day) = index;
  return ToStatus(problem);
}

std::string Described(Element json) {
  if (json.is_string()) return Quoted(json.get_string().value_unsafe());
  if (json.is_array()) return "a list";
  return json.is_object() ? "an object" : simdjson::minify(json);
}

absl::Status Unexpected(Element json, std::string_view expected) {
  return Malformed(Format("is %s; expected %s", Described(json), expected));
}

absl::Status AppendMessage(Element json, const MessageForm& form, std::string& wire);

bool IsOption(const Field& field) { return field.containing_type()->options().map_entry(); }

absl::Status AppendScalar(Element json, const Field& field, std::string& wire) {
  switch (json.type()) {
    case ElementType::STRING:
      return AppendText(field, json.get_string().value_unsafe(), wire);
    case ElementType::INT64:
    case ElementType::UINT64:
      // All the digits of a long id.
      if (field.type() == Field::TYPE_STRING)
        return AppendText(field, simdjson::minify(json), wire);
      [[fallthrough]];
    case ElementType::DOUBLE:
      // The id 1.10 would come back as 1.1. An option's value loses nothing.
      if (field.type() == Field::TYPE_STRING && !IsOption(field)) break;
      return AppendNumber(field, json.get_double().value_unsafe(), wire);
    case ElementType::BOOL:
      if (field.type() == Field::TYPE_BOOL || IsOption(field))
        return AppendText(field, simdjson::minify(json), wire);
      break;
    default:
      break;
  }
  return WrongType(field, Described(json));
}

// The values of one option in a study's grid.
absl::Status AppendGridValues(Element json, std::string& wire) {
  ListValue list;
  const std::string text = simdjson::minify(json);
  if (text.size() > kMaxSpecBytes || !json.is_array() ||
      !google::protobuf::util::JsonStringToMessage(text, &list).ok()) {
    return Unexpected(json, "a short list of texts or numbers");
  }
  wire += list.SerializeAsString();
  return absl::OkStatus();
}

// NaN for any other value, as JSON has no such number. Flattened, since simdjson's result would
// otherwise go through memory, which takes a third of the time of a list of numbers.
[[gnu::flatten]] double NumberIn(const Element& json) {
  const simdjson::simdjson_result<double> number = json.get_double();
  return number.error() == simdjson::SUCCESS ? number.value_unsafe()
                                             : std::numeric_limits<double>::quiet_NaN();
}

absl::Status AppendOne(Element json, const FieldForm& field, std::string& wire) {
  if (const double number = NumberIn(json);
      field.type == Field::TYPE_DOUBLE && !std::isnan(number)) {
    wire::AddDouble(field.number, number, wire);
    return absl::OkStatus();
  }
  const MessageForm* form = field.message;
  if (form == nullptr || form->is_timestamp) return AppendScalar(json, *field.field, wire);
  const wire::Nested nested(field.number, wire);
  if (form->type == ListValue::descriptor()) return AppendGridValues(json, wire);
  if (json.is_object() || form->type != v1::Value::descriptor())
    return AppendMessage(json, *form, wire);
  return AppendOne(json, *form->by_name.at(json.is_string() ? "text" : "number"), wire);
}

absl::Status AppendMap(Element json, const FieldForm& field, std::string& wire) {
  if (!json.is_object()) return Unexpected(json, "an object");
  const simdjson::dom::object entries = json.get_object().value_unsafe();
  std::unordered_set<std::string_view> keys;
  for (const auto& [key, value] : entries) {
    if (value.is_null()) continue;
    const wire::Nested entry(field.number, wire);
    wire::AddBytes(field.message->fields[0].number, key, wire);
    const absl::Status status = keys.insert(key).second
                                    ? AppendOne(value, field.message->fields[1], wire)
                                    : Malformed("is given twice");
    if (!status.ok()) return At(Format("[%s]", Quoted(key)), status);
  }
  return absl::OkStatus();
}

// Without its tag.
absl::Status AppendPacked(Element json, const FieldForm& field, std::string& wire) {
  const size_t start = wire.size();
  if (json.is_null() && field.type == Field::TYPE_DOUBLE &&
      field.field->containing_type() == v1::PackedColumn::descriptor()) {
    wire::AddDouble(field.number, std::numeric_limits<double>::quiet_NaN(), wire);
  } else {
    RETURN_IF_ERROR(AppendOne(json, field, wire));
  }
  wire.erase(start, field.number < 16 ? 1 : 2);
  return absl::OkStatus();
}

absl::Status AppendList(Element json, const FieldForm& field, std::string& wire) {
  if (!json.is_array()) return Unexpected(json, "a list");
  const simdjson::dom::array elements = json.get_array().value_unsafe();
  // Packed, as the gate counts every field that has a tag of its own.
  std::optional<wire::Nested> packed;
  if (field.packed) packed.emplace(field.number, wire);
  size_t index = 0;
  for (const Element element : elements) {
    const double number = NumberIn(element);
    if (packed && field.type == Field::TYPE_DOUBLE && !std::isnan(number)) {
      wire.append(reinterpret_cast<const char*>(&number), sizeof number);
    } else if (const absl::Status status =
                   (packed ? AppendPacked : AppendOne)(element, field, wire);
               !status.ok()) {
      return AtElement(*field.field, index, status);
    }
    ++index;
  }
  return absl::OkStatus();
}

absl::Status UnknownField(const MessageForm& form, std::string_view name) {
  std::vector<std::string_view> known;
  known.reserve(form.fields.size());
  for (const FieldForm& field : form.fields) known.push_back(field.field->name());
  return UnknownName("field", known, name);
}

// By their index. No message has nearly so many.
using SeenFields = std::bitset<256>;

// On the wire the last would win in silence.
absl::Status CheckOnce(const MessageForm& form, const FieldForm& field, SeenFields& seen) {
  const size_t index = &field - form.fields.data();
  if (seen[index]) return Malformed("is given twice");
  for (int i = 0; field.choice != nullptr && i < field.choice->field_count(); ++i) {
    const Field& other = *field.choice->field(i);
    if (seen[other.index()]) return Malformed(Format("cannot be given with %s", other.name()));
  }
  seen[index] = true;
  return absl::OkStatus();
}

absl::Status AppendField(Element json, const FieldForm& field, std::string& wire) {
  if (field.map) return AppendMap(json, field, wire);
  return field.repeated ? AppendList(json, field, wire) : AppendOne(json, field, wire);
}

// No request type contains itself, so the recursion is as shallow as the API.
absl::Status AppendMessage(Element json, const MessageForm& form, std::string& wire) {
  if (!json.is_object()) return Unexpected(json, "an object");
  const simdjson::dom::object members = json.get_object().value_unsafe();
  SeenFields seen;
  absl::InlinedVector<std::pair<const FieldForm*, Element>, 24> given;
  for (const auto& [name, value] : members) {
    const auto found = form.by_name.find(name);
    if (found == form.by_name.end()) return UnknownField(form, name);
    if (value.is_null()) continue;
    if (const absl::Status status = CheckOnce(form, *found->second, seen); !status.ok())
      return At(found->second->field->name(), status);
    given.emplace_back(found->second, value);
  }
  // As Protobuf writes them, which the readers of samples are quickest on.
  std::ranges::sort(given, {}, [](const auto& member) { return member.first->number; });
  for (const auto& [field, value] : given) {
    if (const absl::Status status = AppendField(value, *field, wire); !status.ok())
      return At(field->field->name(), status);
  }
  return absl::OkStatus();
}

absl::Status CheckAgreement(Element json, const Descriptor& type, const NamedTexts& given) {
  for (const auto& [name, text] : given) {
    const Field* field = type.FindFieldByName(name);
    Element value;
    if (field == nullptr || (json[name].get(value) != simdjson::SUCCESS &&
                             json[field->json_name()].get(value) != simdjson::SUCCESS)) {
      continue;
    }
    const std::string there = value.is_string() ? std::string(value.get_string().value_unsafe())
                                                : simdjson::minify(value);
    if (value.is_null() || there.empty() || there == text) continue;
    return BadField(code::kInconsistent, name,
                    Format("is %s in the URL and %s in the body", Quoted(text), Quoted(there)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> JsonToWire(std::string_view json, const Descriptor& type,
                                       const NamedTexts& given) {
  // A parser's buffers take about 15 times its largest text, so a thread keeps only a small one.
  thread_local simdjson::dom::parser kept;
  simdjson::dom::parser own;
  ASSIGN_OR_RETURN(const Element root,
                   ParseJson(json, json.size() <= kSmallRequestBytes / 2 ? kept : own));
  std::string wire;
  wire.reserve(json.size());
  if (absl::Status status = AppendMessage(root, FormOf(type), wire); !status.ok()) {
    if (!ToProblem(status).field.empty()) return status;
    return absl::InvalidArgumentError(Format("the JSON %s", status.message()));
  }
  RETURN_IF_ERROR(CheckAgreement(root, type, given));
  return wire;
}

}  // namespace furrow
