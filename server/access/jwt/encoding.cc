#include "server/access/jwt/encoding.h"

#include <algorithm>
#include <set>
#include <vector>

#include "absl/strings/escaping.h"

namespace furrow::jwt {

std::optional<std::string> DecodeBase64Url(std::string_view text) {
  std::string bytes;
  if (!absl::WebSafeBase64Unescape({text.data(), text.size()}, &bytes)) return std::nullopt;
  if (absl::WebSafeBase64Escape(bytes) != text) return std::nullopt;
  return bytes;
}

std::optional<Json> ParseObject(std::string_view text) {
  constexpr int kMostDepth = 16;
  using Event = Json::parse_event_t;
  bool sound = true;
  std::vector<std::set<std::string>> names;  // of each object that is open
  const auto check = [&](int depth, Event event, const Json& value) {
    sound = sound && depth <= kMostDepth;
    if (!sound) return false;
    if (event == Event::object_start) names.emplace_back();
    if (event == Event::object_end) names.pop_back();
    if (event == Event::key) sound = names.back().insert(value.get<std::string>()).second;
    return true;
  };
  // The parser would take a zero byte for the end.
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  Json parsed = Json::parse(text, check, /*allow_exceptions=*/false);
  if (!sound || !parsed.is_object()) return std::nullopt;
  return std::make_optional(std::move(parsed));
}

const Json* Member(const Json& object, std::string_view name) {
  const auto found = object.find(name);
  return found == object.end() ? nullptr : &*found;
}

std::string TextMember(const Json& object, std::string_view name) {
  const Json* member = Member(object, name);
  return member != nullptr && member->is_string() ? member->get<std::string>() : "";
}

bool IsOrHas(const Json* value, std::string_view text) {
  const auto is_text = [text](const Json& item) {
    return item.is_string() && item.get_ref<const std::string&>() == text;
  };
  if (value == nullptr) return false;
  return value->is_array() ? std::any_of(value->begin(), value->end(), is_text) : is_text(*value);
}

}  // namespace furrow::jwt
