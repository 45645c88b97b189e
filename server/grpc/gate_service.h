#pragma once

#include <grpcpp/impl/service_type.h>

#include <deque>
#include <string>

#include "server/service/gate.h"

namespace furrow {

// Serves a gate's methods over gRPC. It takes requests as bytes, where generated services would
// parse them first, so that the gate can refuse an oversized one before it costs any memory.
class GateService final : public grpc::Service {
 public:
  // Serves the methods of one service, such as "furrow.v1.ModelService", since reflection lists one
  // name for each of these objects. `gate` must outlive it.
  GateService(Gate& gate, const std::string& name);

 private:
  std::deque<std::string> paths_;  // gRPC keeps pointers to these
};

}  // namespace furrow
