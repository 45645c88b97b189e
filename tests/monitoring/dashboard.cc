#include "dashboard.h"

#include <map>
#include <regex>

#include "absl/strings/str_replace.h"
#include "tests/support/paths.h"

namespace furrow {
namespace {

std::map<std::string, std::string> FirstValues(const Json& dashboard) {
  std::map<std::string, std::string> values = {{"$__rate_interval", "5m"}};
  for (const Json& variable : ListAt(At(dashboard, "templating"), "list")) {
    const std::string& value = TextAt(At(variable, "current"), "value");
    values["$" + TextAt(variable, "name")] =
        value == "$__all" ? TextAt(variable, "allValue") : value;
  }
  return values;
}

// label_values is Grafana's own function.
DashboardQuery QueryOfVariable(const Json& variable) {
  std::smatch parts;
  const std::string& query = TextAt(variable, "query");
  if (!std::regex_match(query, parts, std::regex(R"(label_values\((.+), (\w+)\))"))) {
    throw std::runtime_error("cannot read " + query);
  }
  return {"$" + TextAt(variable, "name"), parts[1], {parts[2]}};
}

}  // namespace

Json Dashboard() { return ParseJson(Contents(SourcePath("deploy/grafana/dashboard.json"))); }

std::vector<DashboardQuery> DashboardQueries() {
  const Json dashboard = Dashboard();
  std::vector<DashboardQuery> queries;
  for (const Json& variable : ListAt(At(dashboard, "templating"), "list")) {
    if (TextAt(variable, "type") == "query") queries.push_back(QueryOfVariable(variable));
  }
  for (const Json& panel : ListAt(dashboard, "panels")) {
    for (const Json& target : ListAt(panel, "targets")) {
      queries.push_back({TextAt(panel, "title"), TextAt(target, "expr"),
                         FindAll(TextAt(target, "legendFormat"), R"(\{\{(\w+)\}\})")});
    }
  }
  const auto values = FirstValues(dashboard);
  for (DashboardQuery& one : queries) one.query = absl::StrReplaceAll(one.query, values);
  return queries;
}

}  // namespace furrow
