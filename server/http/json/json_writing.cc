#include <fmt/compile.h>
#include <google/protobuf/timestamp.pb.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/time_util.h>
#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "absl/strings/escaping.h"
#include "server/http/json/json_messages.h"
#include "server/http/json/message_form.h"
#include "server/service/messages/wire_reader.h"

namespace furrow {
namespace {

// With < and >, so that a page may embed the text.
constexpr std::array<bool, 256> kIsPlainLetter = [] {
  std::array<bool, 256> plain{};
  for (int byte = ' '; byte < 0x7f; ++byte)
    plain[byte] = byte != '"' && byte != '\\' && byte != '<' && byte != '>';
  return plain;
}();

// Takes values off the front of some bytes. Past their end it gives zeros, and is then broken.
class WireCursor {
 public:
  explicit WireCursor(std::string_view bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }
  bool broken() const { return broken_; }

  uint64_t Varint() {
    uint64_t value = 0;
    return wire::TakeVarint(rest_, value) ? value : Break();
  }

  template <typename T>
  T Fixed() {
    T value;
    if (rest_.size() < sizeof value) return Break();
    std::memcpy(&value, &rest_.front(), sizeof value);
    rest_.remove_prefix(sizeof value);
    return value;
  }

  std::string_view Delimited() {
    uint64_t size = Varint();
    if (size > rest_.size()) size = Break();
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return bytes;
  }

  int Break() {
    rest_ = {};
    broken_ = true;
    return 0;
  }

 private:
  std::string_view rest_;
  bool broken_ = false;
};

class JsonWriter {
 public:
  explicit JsonWriter(size_t wire_bytes) : text_(3 * wire_bytes + kLongestNumber, '\0') {}

  absl::StatusOr<std::string> Write(std::string_view wire, const MessageForm& form) && {
    WriteMessage(wire, form);
    if (fault_ != nullptr) return absl::InternalError(std::string("the reply ") + fault_);
    text_.resize(size_);
    return std::move(text_);
  }

 private:
  static constexpr size_t kLongestNumber = 32;

  char* Room(size_t bytes) {
    if (size_ + bytes > text_.size()) [[unlikely]]
      text_.resize(size_ + size_ / 2 + bytes);
    return text_.data() + size_;
  }

  void Put(char letter) {
    *Room(1) = letter;
    ++size_;
  }

  void Put(std::string_view text) {
    text.copy(Room(text.size()), text.size());
    size_ += text.size();
  }

  template <typename Number>
  void PutNumber(Number number) {
    size_ = fmt::format_to(Room(kLongestNumber), FMT_COMPILE("{}"), number) - text_.data();
  }

  void PutEscaped(std::string_view text) {
    if (!simdjson::validate_utf8(text.data(), text.size())) fault_ = "holds text that is not UTF-8";
    for (const char letter : text) {
      const auto byte = static_cast<uint8_t>(letter);
      if (kIsPlainLetter[byte] || byte > 0x7f) {
        Put(letter);
      } else if (const size_t at = std::string_view("\"\\\n\r\t").find(letter);
                 at != std::string_view::npos) {
        Put('\\');
        Put("\"\\nrt"[at]);
      } else {
        Put(fmt::format("\\u{:04x}", byte));
      }
    }
  }

  void PutText(std::string_view text) {
    Put('"');
    const bool plain = std::ranges::all_of(text, [](uint8_t byte) { return kIsPlainLetter[byte]; });
    plain ? Put(text) : PutEscaped(text);
    Put('"');
  }

  // Each of these returns whether the value is other than its type's default.

  bool WriteDouble(double value) {
    if (std::isfinite(value)) {
      PutNumber(value);
    } else {
      PutText(std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
    }
    return std::bit_cast<uint64_t>(value) != 0;
  }

  bool WriteWhole(uint64_t value, Field::Type type) {
    if (type == Field::TYPE_BOOL) {
      Put(value != 0 ? "true" : "false");
    } else if (type == Field::TYPE_UINT64) {
      PutText(fmt::format_int(value).c_str());
    } else {
      PutNumber(type == Field::TYPE_INT32 ? int64_t{static_cast<int32_t>(value)}
                                          : int64_t{static_cast<uint32_t>(value)});
    }
    return value != 0;
  }

  bool WriteValue(const FieldForm& field, WireCursor& wire) {
    if (field.type == Field::TYPE_DOUBLE) return WriteDouble(wire.Fixed<double>());
    if (field.type == Field::TYPE_FIXED32) return WriteWhole(wire.Fixed<uint32_t>(), field.type);
    if (field.type != Field::TYPE_STRING && field.type != Field::TYPE_BYTES &&
        field.message == nullptr)
      return WriteWhole(wire.Varint(), field.type);
    const std::string_view bytes = wire.Delimited();
    if (field.type == Field::TYPE_STRING) {
      PutText(bytes);
    } else if (field.type == Field::TYPE_BYTES) {
      PutText(absl::Base64Escape({bytes.data(), bytes.size()}));
    } else {
      field.map ? WriteEntry(bytes, *field.message) : WriteMessage(bytes, *field.message);
    }
    return !bytes.empty();
  }

  // Protobuf writes both fields of an entry, the key first.
  void WriteEntry(std::string_view bytes, const MessageForm& entry) {
    WireCursor wire(bytes);
    for (const FieldForm& part : entry.fields) {
      if (std::cmp_not_equal(wire.Varint() >> 3, part.number)) wire.Break();
      WriteValue(part, wire);
      if (part.number == 1) Put(':');
    }
    Check(wire);
  }

  void WriteElements(const FieldForm& field, wire::Type type, WireCursor& wire) {
    if (!field.packed || type != wire::Type::kDelimited) {
      WriteValue(field, wire);
      return Put(',');
    }
    WireCursor packed(wire.Delimited());
    while (!packed.done()) {
      WriteValue(field, packed);
      Put(',');
    }
    Check(packed);
  }

  // Every member and element is followed by a comma, which the bracket then takes the place of.
  void Close(char bracket) {
    if (text_[size_ - 1] == ',') --size_;
    Put(bracket);
  }

  void EndList(const FieldForm* list) {
    if (list == nullptr) return;
    Close(list->map ? '}' : ']');
    Put(',');
  }

  void WriteFields(std::string_view bytes, const MessageForm& form) {
    const FieldForm* list = nullptr;
    WireCursor wire(bytes);
    while (!wire.done()) {
      const uint64_t tag = wire.Varint();
      const FieldForm* field =
          tag >> 3 < form.by_number.size() ? form.by_number[tag >> 3] : nullptr;
      if (field == nullptr) {
        Skip(static_cast<wire::Type>(tag & 7), wire);
      } else if (field->repeated) {
        if (field != list) {
          EndList(std::exchange(list, field));
          Put(field->key);
          Put(field->map ? '{' : '[');
        }
        WriteElements(*field, static_cast<wire::Type>(tag & 7), wire);
      } else {
        EndList(std::exchange(list, nullptr));
        const size_t before = size_;
        Put(field->key);
        const bool shown = WriteValue(*field, wire) || field->has_presence;
        Put(',');
        if (!shown) size_ = before;
      }
    }
    EndList(list);
    Check(wire);
  }

  // A stored message may be a later release's.
  static void Skip(wire::Type type, WireCursor& wire) {
    if (type == wire::Type::kVarint) wire.Varint();
    if (type == wire::Type::kFixed64) wire.Fixed<uint64_t>();
    if (type == wire::Type::kFixed32) wire.Fixed<uint32_t>();
    if (type == wire::Type::kDelimited) wire.Delimited();
  }

  void WriteMessage(std::string_view bytes, const MessageForm& form) {
    if (form.is_timestamp) return WriteTime(bytes);
    if (!form.is_plain) return WriteByProtobuf(bytes, *form.type);
    Put('{');
    WriteFields(bytes, form);
    Close('}');
  }

  void WriteTime(std::string_view bytes) {
    google::protobuf::Timestamp time;
    time.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
    PutText(google::protobuf::util::TimeUtil::ToString(time));
  }

  void WriteByProtobuf(std::string_view bytes, const google::protobuf::Descriptor& type) {
    const std::unique_ptr<google::protobuf::Message> message(
        google::protobuf::MessageFactory::generated_factory()->GetPrototype(&type)->New());
    google::protobuf::util::JsonPrintOptions options;
    options.preserve_proto_field_names = true;
    std::string json;
    if (!message->ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
        !google::protobuf::util::MessageToJsonString(*message, &json, options).ok())
      fault_ = "has no form in JSON";
    Put(json);
  }

  void Check(const WireCursor& wire) {
    if (wire.broken()) fault_ = "is cut short";
  }

  std::string text_;
  size_t size_ = 0;  // of what has been written
  const char* fault_ = nullptr;
};

}  // namespace

absl::StatusOr<std::string> WireToJson(std::string_view wire,
                                       const google::protobuf::Descriptor& type) {
  return JsonWriter(wire.size()).Write(wire, FormOf(type));
}

absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message) {
  return WireToJson(message.SerializeAsString(), *message.GetDescriptor());
}

std::string Indented(std::string_view json) {
  std::string text;
  text.reserve(2 * json.size());
  size_t depth = 0;
  const auto new_line = [&] { text.append(1, '\n').append(depth, ' '); };
  for (size_t at = 0; at < json.size(); ++at) {
    const char letter = json[at];
    const bool opens = letter == '{' || letter == '[';
    size_t last = at;
    if (letter == '"') {
      for (++last; json[last] != '"'; ++last) last += json[last] == '\\' ? 1 : 0;
    } else if (opens && (json[at + 1] == '}' || json[at + 1] == ']')) {
      ++last;
    } else if (letter == '}' || letter == ']') {
      --depth;
      new_line();
    }
    text += json.substr(at, last + 1 - at);
    if (opens && last == at) ++depth;
    if ((opens && last == at) || letter == ',') new_line();
    if (letter == ':') text += ' ';
    at = last;
  }
  return text + '\n';
}

}  // namespace furrow
