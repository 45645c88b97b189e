#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/registry/registry.h"

namespace furrow {

// What one finished call did.
struct CallRecord {
  std::shared_ptr<const Version> model;  // null if the call resolved none
  size_t rows = 0;
  std::map<std::string, size_t> warnings;    // by code
  std::map<std::string, size_t> row_errors;  // by code; only with allow_partial
};

// How one job of a machine's log ended. Each text is one of the service's own few words, or empty.
struct JobEnding {
  std::string stored;
  std::string alert;
  std::string sensor_fault;
  std::map<std::string, int64_t> corrections;
};

// The service's Prometheus metrics. Thread-safe. No label takes a value from a request, so the
// number of series is bounded: a model has its own only if it is built in or the operator listed
// it, and then only for its last few versions.
class Metrics {
 public:
  explicit Metrics(std::vector<std::string> listed_models);
  ~Metrics();

  void RecordCall(std::string_view method, const CallRecord& call, absl::StatusCode code,
                  double seconds);
  void SetModelCounts(VersionCounts counts);
  void SetStoreUp(bool up);
  void RecordAttempt(std::string_view outcome);

  void AddLogStreams(int change);
  void RecordSamples(size_t count);
  void RecordJob(const JobEnding& job);

  // Serves /metrics until this object is destroyed. Returns the port, which matters if it was 0.
  absl::StatusOr<int> Expose(const std::string& address);

  // The text that a scrape would get.
  std::string Scrape() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace furrow
