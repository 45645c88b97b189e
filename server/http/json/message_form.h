#pragma once

#include <google/protobuf/descriptor.h>

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace furrow {

using Field = google::protobuf::FieldDescriptor;

struct MessageForm;

// What reading and writing JSON ask of a field for every value. A descriptor's own answers take a
// lock or a hash each.
struct FieldForm {
  const Field* field;
  int number;
  Field::Type type;
  bool repeated;
  bool map;
  bool packed;
  bool has_presence;
  const google::protobuf::OneofDescriptor* choice;  // null unless others exclude it
  const MessageForm* message;  // null for a scalar
  std::string key;             // as in "name":
};

struct MessageForm {
  const google::protobuf::Descriptor* type;
  bool is_timestamp;
  // Protobuf's own types have forms of their own in JSON, and the API has no other field types.
  bool is_plain;
  std::vector<FieldForm> fields;
  std::vector<const FieldForm*> by_number;  // null where there is none
  absl::flat_hash_map<std::string_view, const FieldForm*> by_name;  // also in camel case
};

// It lasts as long as the program. Thread-safe.
const MessageForm& FormOf(const google::protobuf::Descriptor& type);

}  // namespace furrow
