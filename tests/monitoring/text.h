#pragma once

#include <google/protobuf/struct.pb.h>

#include <set>
#include <string>

// Just enough reading of JSON, YAML and PromQL for these tests.

namespace furrow {

using Json = google::protobuf::Value;

Json ParseJson(const std::string& text);

// Null if there is no such member.
const Json& At(const Json& object, const std::string& key);

inline const std::string& TextAt(const Json& object, const std::string& key) {
  return At(object, key).string_value();
}

inline const auto& ListAt(const Json& object, const std::string& key) {
  return At(object, key).list_value().values();
}

// The first group of each match.
std::set<std::string> FindAll(const std::string& text, const std::string& pattern);

// Such as `furrow_errors_total{code="INTERNAL"}`.
inline std::set<std::string> SelectorsIn(const std::string& query) {
  return FindAll(query, R"(\b((?:furrow_\w+|process_\w+|up\b)(?:\{[^}]*\})?))");
}

inline std::set<std::string> MetricsIn(const std::string& text) {
  return FindAll(text, R"(\b(furrow_\w+|process_\w+|up(?=\{)))");
}

}  // namespace furrow
