#include "server/http/json/json_document.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/data/text.h"

namespace furrow {
namespace {

// simdjson does not say where a text went wrong, so a slower reader looks again, and keeps nothing.
std::string PlaceOfFault(std::string_view text) {
  try {
    std::ignore = nlohmann::json::parse(text, [](auto&&... /*event*/) { return false; });
    return "";
  } catch (const nlohmann::json::parse_error& fault) {
    const std::string_view before = text.substr(0, fault.byte - 1);
    return Format(" at line %d, column %d", 1 + std::ranges::count(before, '\n'),
                  before.size() - before.rfind('\n'));
  } catch (const nlohmann::json::out_of_range&) {
    return "";
  }
}

}  // namespace

absl::StatusOr<simdjson::dom::element> ParseJson(std::string_view text,
                                                 simdjson::dom::parser& parser) {
  // The deepest request has 7 levels.
  constexpr size_t kMostLevels = 32;
  // Windows editors write a byte order mark.
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  simdjson::dom::element root;
  simdjson::error_code error = simdjson::SUCCESS;
  if (parser.capacity() <= text.size()) error = parser.allocate(text.size() + 1, kMostLevels);
  if (error == simdjson::SUCCESS) error = parser.parse(text.data(), text.size()).get(root);
  if (error == simdjson::SUCCESS) return root;
  if (error == simdjson::DEPTH_ERROR) {
    return absl::InvalidArgumentError(
        Format("the JSON is nested over %d levels deep", kMostLevels));
  }
  return absl::InvalidArgumentError(Format("the text is not one JSON value in UTF-8%s: %s",
                                           PlaceOfFault(text), simdjson::error_message(error)));
}

}  // namespace furrow
