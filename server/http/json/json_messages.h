#pragma once

#include <google/protobuf/message.h>

#include "server/http/port/exchange.h"

namespace furrow {

// Protobuf's JSON mapping, to the wire format. Protobuf's own reader would build every row before
// the gate could count them, and names no field that was meant. A `Value` may also be a bare number
// or text, and a text a whole number. `given` has the top-level fields that the URL sets, which the
// JSON may repeat but not contradict.
absl::StatusOr<std::string> JsonToWire(std::string_view json,
                                       const google::protobuf::Descriptor& type,
                                       const NamedTexts& given = {});

// On one line, with the fields' own names, and without those that have their default.
absl::StatusOr<std::string> ToJson(const google::protobuf::Message& message);

// The same from the wire format, in which each field must stand once, or a list's elements together.
absl::StatusOr<std::string> WireToJson(std::string_view wire,
                                       const google::protobuf::Descriptor& type);

// Their JSON with each value on a line of its own.
std::string Indented(std::string_view json);

}  // namespace furrow
