#include "text.h"

#include <google/protobuf/util/json_util.h>

#include <regex>
#include <stdexcept>

namespace furrow {

Json ParseJson(const std::string& text) {
  Json json;
  const auto status = google::protobuf::util::JsonStringToMessage(text, &json);
  if (!status.ok()) throw std::runtime_error(status.ToString() + " in " + text.substr(0, 200));
  return json;
}

const Json& At(const Json& object, const std::string& key) {
  const auto& members = object.struct_value().fields();
  const auto found = members.find(key);
  return found == members.end() ? Json::default_instance() : found->second;
}

std::set<std::string> FindAll(const std::string& text, const std::string& pattern) {
  const std::regex regex(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), regex, 1),
          std::sregex_token_iterator()};
}

}  // namespace furrow
