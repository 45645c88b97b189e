#include "server/http/openapi/openapi_schemas.h"

#include "server/http/json/wire_fields.h"
#include "server/http/openapi/openapi_choices.h"

namespace furrow {

using google::protobuf::Descriptor;

Json Schemas::Reference(const Descriptor& type) {
  if (type.full_name() == "google.protobuf.Timestamp")
    return {{"type", "string"}, {"format", "date-time"}};
  if (type.full_name() == "google.protobuf.ListValue")
    return {{"type", "array"}, {"items", Json::object()}};
  const std::string name = type.containing_type() == nullptr
                               ? type.name()
                               : type.containing_type()->name() + "." + type.name();
  if (all_.try_emplace(name).second) all_[name] = OfMessage(type);
  return {{"$ref", "#/components/schemas/" + name}};
}

Json Schemas::OfElement(const Field& field) {
  switch (field.cpp_type()) {
    case Field::CPPTYPE_MESSAGE:
      return Reference(*field.message_type());
    case Field::CPPTYPE_DOUBLE:
    case Field::CPPTYPE_FLOAT:
      return {{"type", "number"}, {"format", "double"}};
    case Field::CPPTYPE_BOOL:
      return {{"type", "boolean"}};
    case Field::CPPTYPE_INT32:
      return {{"type", "integer"}, {"format", "int32"}};
    case Field::CPPTYPE_UINT32:
      return {{"type", "integer"}, {"format", "int64"}, {"minimum", 0}};
    // As Protobuf writes them, since JavaScript's numbers have 53 bits.
    case Field::CPPTYPE_INT64:
    case Field::CPPTYPE_UINT64:
      return {{"type", "string"}, {"format", field.type_name()}};
    default:
      break;
  }
  Json text = {{"type", "string"}};
  if (field.type() == Field::TYPE_BYTES) text["format"] = "byte";
  return text;
}

Json Schemas::OfField(const Field& field) {
  if (field.is_map()) {
    return {{"type", "object"},
            {"additionalProperties", OfElement(*field.message_type()->map_value())}};
  }
  Json element = OfElement(field);
  element.update(ChoicesOf(field));
  // These columns mark a row that has no value.
  const std::string& owner = field.containing_type()->name();
  if (field.type() == Field::TYPE_DOUBLE && (owner == "PackedColumn" || owner == "EstimateColumn"))
    element = {
        {"oneOf", Json::array({element, {{"type", "string"}, {"enum", Json::array({"NaN"})}}})}};
  return field.is_repeated() ? Json{{"type", "array"}, {"items", element}} : element;
}

Json Schemas::OfMessage(const Descriptor& type) {
  Json schema = {{"type", "object"}, {"properties", Json::object()}};
  if (const std::string comment = CommentOn(type); !comment.empty())
    schema["description"] = comment;
  for (int i = 0; i < type.field_count(); ++i) {
    Json property = OfField(*type.field(i));
    if (const std::string comment = CommentOn(*type.field(i)); !comment.empty()) {
      // A reference may have no keys beside it.
      if (property.contains("$ref")) property = {{"allOf", Json::array({property})}};
      property["description"] = comment;
    }
    schema["properties"][type.field(i)->name()] = property;
  }
  return schema;
}

}  // namespace furrow
