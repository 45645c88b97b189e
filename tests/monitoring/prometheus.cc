#include "prometheus.h"

#include <cmath>

#include "absl/time/clock.h"
#include "engine/data/text.h"
#include "tests/support/await.h"
#include "tests/support/matchers.h"

namespace furrow {
namespace {

std::string Configuration(const std::string& metrics_address) {
  return Format(R"(
global: {scrape_interval: 1s, evaluation_interval: 1s}
rule_files: ['%s']
scrape_configs:
  - {job_name: furrow, static_configs: [{targets: ['%s']}]}
)",
                SourcePath("deploy/prometheus/alerts.yml").string(), metrics_address);
}

std::string UrlEncoded(const std::string& text) {
  std::string encoded;
  for (const unsigned char byte : text) encoded += Format("%%%02X", byte);
  return encoded;
}

}  // namespace

Prometheus::Prometheus(const std::string& metrics_address)
    : process_({"prometheus", "--web.listen-address=" + port_.address(),
                "--config.file=" + folder_.Write("prometheus.yml", Configuration(metrics_address)),
                "--storage.tsdb.path=" + (folder_.path() / "data").string()}) {
  process_.AwaitOutput("Server is ready");
}

Json Prometheus::Get(const std::string& path) const {
  return ParseJson(HttpGet("http://" + port_.address() + "/api/v1/" + path));
}

absl::StatusOr<std::vector<std::set<std::string>>> Prometheus::Query(
    const std::string& query) const {
  const Json reply = Get("query?query=" + UrlEncoded(query));
  if (TextAt(reply, "status") != "success") {
    return absl::InvalidArgumentError(TextAt(reply, "error"));
  }
  std::vector<std::set<std::string>> found;
  for (const Json& series : ListAt(At(reply, "data"), "result")) {
    if (!std::isfinite(std::stod(ListAt(series, "value").at(1).string_value()))) continue;
    std::set<std::string>& labels = found.emplace_back();
    for (const auto& label : At(series, "metric").struct_value().fields()) {
      labels.insert(label.first);
    }
  }
  return found;
}

std::vector<Json> Prometheus::Rules() const {
  const Json reply = Get("rules");
  std::vector<Json> rules;
  for (const Json& group : ListAt(At(reply, "data"), "groups")) {
    for (const Json& rule : ListAt(group, "rules")) rules.push_back(rule);
  }
  return rules;
}

void Prometheus::AwaitScrape() const {
  const std::string fresh =
      Format("timestamp(furrow_ready) * 1000 > %d", absl::ToUnixMillis(absl::Now()));
  Await("a scrape", [&] { return !Must(Query(fresh)).empty(); });
}

}  // namespace furrow
