#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace furrow::wire {

static_assert(std::endian::native == std::endian::little);

enum class Type : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

constexpr int TagOf(int field, Type type) { return field << 3 | static_cast<int>(type); }

// Takes a varint of up to `longest` bytes off the front, or returns false and takes nothing.
inline bool TakeVarint(std::string_view& bytes, uint64_t& value, size_t longest = 10) {
  uint64_t sum = 0;
  for (size_t at = 0; at < longest && at < bytes.size(); ++at) {
    const auto byte = static_cast<uint8_t>(bytes[at]);
    sum |= uint64_t{byte & 0x7fU} << (7 * at);
    if (byte >= 0x80) continue;
    value = sum;
    bytes.remove_prefix(at + 1);
    return true;
  }
  return false;
}

// Takes fields off the front of a message. One that is cut short is left there, like any that is
// not asked for, so a message is sound if nothing is left of it.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  template <typename Value>
  void Double(int field, Value& value) {
    double sent = 0;
    const size_t tag_bytes = field < 16 ? 1 : 2;
    if (rest_.size() < tag_bytes + sizeof sent || !IsNext(field, Type::kFixed64)) return;
    std::memcpy(&sent, &rest_[tag_bytes], sizeof sent);
    value = static_cast<Value>(sent);
    rest_.remove_prefix(tag_bytes + sizeof sent);
  }

  template <typename Value>
  void Flag(int field, Value& value) {
    if (rest_.size() < 2 || !IsNext(field, Type::kVarint) || Byte(1) > 1) return;
    value = Byte(1) == 1;
    rest_.remove_prefix(2);
  }

  bool Varint(int field, uint64_t& value, Type type = Type::kVarint) {
    constexpr size_t kLongest = 9;  // no length, time or sequence needs the tenth byte
    const size_t tag_bytes = field < 16 ? 1 : 2;
    if (rest_.size() < tag_bytes || !IsNext(field, type)) return false;
    std::string_view after = rest_.substr(tag_bytes);
    if (!TakeVarint(after, value, kLongest)) return false;
    rest_ = after;
    return true;
  }

  std::optional<Reader> Message(int field) {
    constexpr size_t kLongestHead = 6;  // Protobuf refuses a length that is padded further
    Reader after = *this;
    uint64_t size = 0;
    if (!after.Varint(field, size, Type::kDelimited) || size > after.rest_.size() ||
        rest_.size() - after.rest_.size() > kLongestHead) {
      return std::nullopt;
    }
    rest_ = after.rest_;
    rest_.remove_prefix(size);
    return Reader(after.rest_.substr(0, size));
  }

 private:
  uint8_t Byte(size_t at) const { return static_cast<uint8_t>(rest_[at]); }

  // Fields up to 15 have tags of one byte. Later ones have two, and Flag takes none of them.
  bool IsNext(int field, Type type) const {
    const int tag = TagOf(field, type);
    return field < 16 ? Byte(0) == tag : Byte(0) == (tag % 128 + 128) && Byte(1) == tag / 128;
  }

  std::string_view rest_;
};

}  // namespace furrow::wire
