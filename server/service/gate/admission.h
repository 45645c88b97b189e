#pragma once

#include "server/admission/resource.h"
#include "server/service/gate/service_limits.h"

namespace furrow {

// Every limit on what a replica does at once, for gRPC and HTTP alike, and shared fairly among
// owners. docs/reference/operations.md has the same table.
//
// A turn is for computing. None is held while a call waits on its caller or on the store.
struct Admission {
  Admission(const ServiceLimits& limits, size_t cores);

  // Calls in flight, by their kind of work.
  Resource predictions;
  Resource other_calls;
  Resource streams;
  Resource log_streams;
  // Calls that wait for a model to load, by the bytes of their requests. They hold nothing else.
  Resource model_loads;

  // Turns on the cores, by the bytes that wait for them.
  Resource large_predictions;
  Resource small_predictions;  // apart, so that they never wait behind a large one
  Resource decisions;          // apart, as a byte of theirs takes far longer
  Resource conversions;        // a small spreadsheet may take long to read
  Resource log_chunks;
  Resource upload_parsing;

  // Memory.
  Resource upload_bytes;
  Resource unread_replies;
  Resource http_bodies;  // both ways
};

// With every reserve. No more calls and streams can need a thread.
size_t MostCallsAtOnce(const ServiceLimits& limits);

}  // namespace furrow
