#pragma once

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "engine/data/problem.h"
#include "server/http/json/message_form.h"

namespace furrow {

// Writing fields in Protobuf's wire format. A request is not built as a message, since the gate has
// yet to count its rows. An error names no field, as in "is true; expected a number".

void AppendBytes(const Field& field, std::string_view bytes, std::string& wire);
absl::Status AppendNumber(const Field& field, double number, std::string& wire);

// From the text of a URL or of a JSON string.
absl::Status AppendText(const Field& field, std::string_view text, std::string& wire);

// `found` is such as "a list".
absl::Status WrongType(const Field& field, std::string_view found);

// Names one of `known` that is near, if any is.
absl::Status UnknownName(std::string_view kind, std::span<const std::string_view> known,
                         std::string_view name);

// An error about a value whose field the caller will name.
inline absl::Status Malformed(const std::string& complaint) {
  return BadField(code::kMalformed, "", complaint);
}

}  // namespace furrow
