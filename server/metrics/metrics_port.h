#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

struct mg_connection;
struct mg_context;

namespace furrow {

// Serves /metrics, /healthz and /readyz over plain HTTP, until it is destroyed. It has threads of
// its own, so it answers however busy the service is.
class MetricsPort {
 public:
  // Both are called from several threads.
  struct Sources {
    std::function<std::string()> scrape;
    std::function<bool()> ready;
  };

  static absl::StatusOr<std::unique_ptr<MetricsPort>> Open(const std::string& address,
                                                           Sources sources);
  MetricsPort(const MetricsPort&) = delete;
  MetricsPort& operator=(const MetricsPort&) = delete;
  ~MetricsPort();

  // The one that was really taken.
  int port() const;

 private:
  explicit MetricsPort(Sources sources) : sources_(std::move(sources)) {}

  static int Answer(mg_connection* connection);

  Sources sources_;
  mg_context* context_ = nullptr;
};

// Asks a replica's metrics port whether it is ready. `host` is numeric, and has no brackets.
absl::Status AskIfReady(const std::string& host, int port);

}  // namespace furrow
