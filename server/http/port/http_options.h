#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "engine/data/embedded_file.h"

namespace furrow {

// docs/reference/http.md states the same.
struct HttpOptions {
  std::vector<std::string> hosts;  // the service's names, for CheckHost
  EmbeddedFiles pages;
  bool may_move = false;  // to any free port, if its own is taken

  size_t connections = 1024;
  std::chrono::milliseconds idle_time = std::chrono::seconds(75);
  // For a TLS handshake, and for a request's head from its first byte.
  std::chrono::milliseconds head_time = std::chrono::seconds(10);
  // For each 64 KiB of a body, either way.
  std::chrono::milliseconds block_time = std::chrono::seconds(30);
};

}  // namespace furrow
