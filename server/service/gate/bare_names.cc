#include "server/service/gate/bare_names.h"

#include <algorithm>

namespace furrow {
namespace {

constexpr std::string_view kModelNameFields[] = {"model", "model_name", "name", "start_from"};
constexpr std::string_view kOtherNameFields[] = {"dataset", "traction_dataset", "fleet"};
constexpr std::string_view kPartsWithNames[] = {"header", "open", "spec"};

}  // namespace

void QualifyNames(const Registry& registry, std::string_view owner,
                  google::protobuf::Message& request) {
  if (owner == kAnyOwner) return;
  const google::protobuf::Descriptor& type = *request.GetDescriptor();
  const google::protobuf::Reflection& fields = *request.GetReflection();
  for (int i = 0; i < type.field_count(); ++i) {
    const google::protobuf::FieldDescriptor* field = type.field(i);
    if (field->is_repeated() || !fields.HasField(request, field)) continue;
    const auto among = [&](const auto& names) {
      return std::ranges::count(names, field->name()) > 0;
    };
    if (field->message_type() != nullptr && among(kPartsWithNames))
      QualifyNames(registry, owner, *fields.MutableMessage(&request, field));
    if (field->type() != google::protobuf::FieldDescriptor::TYPE_STRING) continue;
    if (among(kModelNameFields)) {
      fields.SetString(&request, field, registry.Qualify(fields.GetString(request, field), owner));
    } else if (among(kOtherNameFields)) {
      fields.SetString(&request, field, QualifyName(fields.GetString(request, field), owner));
    }
  }
}

}  // namespace furrow
