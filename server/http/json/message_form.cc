#include "server/http/json/message_form.h"

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

namespace furrow {
namespace {

using google::protobuf::Descriptor;
using Forms = std::unordered_map<const Descriptor*, MessageForm>;

constexpr Field::Type kPlainTypes[] = {Field::TYPE_DOUBLE, Field::TYPE_BOOL,    Field::TYPE_STRING,
                                       Field::TYPE_BYTES,  Field::TYPE_INT32,   Field::TYPE_UINT32,
                                       Field::TYPE_UINT64, Field::TYPE_FIXED32, Field::TYPE_MESSAGE};

const MessageForm& AddForm(const Descriptor& type, Forms& forms) {
  const auto [entry, added] = forms.try_emplace(&type);
  MessageForm& form = entry->second;
  if (!added) return form;
  form.type = &type;
  form.is_timestamp = type.well_known_type() == Descriptor::WELLKNOWNTYPE_TIMESTAMP;
  form.is_plain = type.well_known_type() == Descriptor::WELLKNOWNTYPE_UNSPECIFIED;
  form.fields.reserve(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) {
    const Field& field = *type.field(i);
    const Descriptor* nested = field.message_type();
    form.fields.push_back({&field, field.number(), field.type(), field.is_repeated(), field.is_map(),
                           field.is_packed(), field.has_presence(), field.real_containing_oneof(),
                           nested == nullptr ? nullptr : &AddForm(*nested, forms),
                           "\"" + field.name() + "\":"});
    form.is_plain = form.is_plain && std::ranges::count(kPlainTypes, field.type()) > 0;
    form.by_number.resize(std::max<size_t>(form.by_number.size(), field.number() + 1));
    form.by_number[field.number()] = form.by_name[field.name()] =
        form.by_name[field.camelcase_name()] = &form.fields.back();
  }
  return form;
}

}  // namespace

const MessageForm& FormOf(const Descriptor& type) {
  static std::shared_mutex mutex;
  static Forms& forms = *new Forms();  // connections' threads may outlast main
  if (const std::shared_lock lock(mutex); forms.contains(&type)) return forms.at(&type);
  const std::unique_lock lock(mutex);
  return AddForm(type, forms);
}

}  // namespace furrow
