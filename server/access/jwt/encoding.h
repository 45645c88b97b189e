#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

// The two encodings of tokens and keys.

namespace furrow::jwt {

using Json = nlohmann::json;

// Takes only the one spelling of RFC 7515, section 2: no padding, spaces or spare bits.
std::optional<std::string> DecodeBase64Url(std::string_view text);

// Null for anything else, and for an object that is nested too deeply or has a name twice, which
// two readers could take in different ways.
std::optional<Json> ParseObject(std::string_view text);

// Null if `object` has no such member, or is no object.
const Json* Member(const Json& object, std::string_view name);

// Empty unless the member is a string.
std::string TextMember(const Json& object, std::string_view name);

// Whether `value` is `text`, or a list that has it.
bool IsOrHas(const Json* value, std::string_view text);

}  // namespace furrow::jwt
