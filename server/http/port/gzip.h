#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace furrow {

// Whether an Accept-Encoding header allows gzip (RFC 9110, section 12.5.3).
bool AcceptsGzip(std::string_view header);

// Makes one gzip member of a body that may come in parts.
class GzipWriter {
 public:
  GzipWriter();
  ~GzipWriter();

  // What can be sent so far.
  std::string Add(std::string_view part, bool last);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Asks `may_grow` after each block, with the size so far, and stops at its first error.
absl::StatusOr<std::string> Gunzip(std::string_view bytes, size_t block_bytes,
                                   const std::function<absl::Status(size_t)>& may_grow);

}  // namespace furrow
