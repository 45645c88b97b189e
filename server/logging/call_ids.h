#pragma once

#include <string>
#include <string_view>

namespace furrow {

// The ids by which a call is found in the log. Callers choose the headers, so only what has the
// expected form is taken.

// The caller's own, if it is up to 128 letters, digits and "._:-", and otherwise a new one.
std::string RequestId(std::string_view header);

struct Trace {
  std::string_view id;  // empty if there is none
  bool sampled = false;
};

// Reads a `traceparent` header, by W3C Trace Context. The result views it.
Trace TraceOf(std::string_view header);

}  // namespace furrow
