#pragma once

#include <google/protobuf/io/coded_stream.h>

#include <array>
#include <string>

#include "server/service/messages/wire_reader.h"

namespace furrow::wire {

// Appending fields in Protobuf's wire format (protobuf.dev/programming-guides/encoding), for where
// a message would cost more than the work.

// Appends what `write` puts into a buffer, up to the end that it returns.
template <typename Write>
void Append(std::string& out, const Write& write) {
  std::array<uint8_t, 64> bytes;
  out.append(reinterpret_cast<const char*>(bytes.data()), write(bytes.data()) - bytes.data());
}

inline uint8_t* WriteVarint(uint64_t value, uint8_t* at) {
  return google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(value, at);
}

inline uint8_t* WriteHead(int field, size_t length, uint8_t* at) {
  return WriteVarint(length, WriteVarint(TagOf(field, Type::kDelimited), at));
}

inline uint8_t* WriteDouble(int field, double value, uint8_t* at) {
  return google::protobuf::io::CodedOutputStream::WriteLittleEndian64ToArray(
      std::bit_cast<uint64_t>(value), WriteVarint(TagOf(field, Type::kFixed64), at));
}

inline void AddWhole(int field, uint64_t value, std::string& out) {
  Append(out, [&](uint8_t* at) {
    return WriteVarint(value, WriteVarint(TagOf(field, Type::kVarint), at));
  });
}

inline void AddFixed32(int field, uint32_t value, std::string& out) {
  Append(out, [&](uint8_t* at) {
    return google::protobuf::io::CodedOutputStream::WriteLittleEndian32ToArray(
        value, WriteVarint(TagOf(field, Type::kFixed32), at));
  });
}

inline void AddDouble(int field, double value, std::string& out) {
  Append(out, [&](uint8_t* at) { return WriteDouble(field, value, at); });
}

inline void AddBytes(int field, std::string_view bytes, std::string& out) {
  Append(out, [&](uint8_t* at) { return WriteHead(field, bytes.size(), at); });
  out += bytes;
}

// What is appended while this lives is one message, in the given field.
class Nested {
 public:
  Nested(int field, std::string& out) : out_(out) {
    AddBytes(field, "", out);
    start_ = out.size();
  }
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;

  ~Nested() {
    std::array<uint8_t, 10> length{};
    const size_t size = WriteVarint(out_.size() - start_, length.data()) - length.data();
    out_[start_ - 1] = static_cast<char>(length[0]);
    if (size > 1) out_.insert(start_, reinterpret_cast<const char*>(&length[1]), size - 1);
  }

 private:
  std::string& out_;
  size_t start_;
};

}  // namespace furrow::wire
