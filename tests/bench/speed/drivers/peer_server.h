#pragma once

#include <grpcpp/grpcpp.h>

#include <chrono>
#include <iostream>
#include <memory>

#include "server/grpc/transport.h"
#include "server/service/gate/service_limits.h"
#include "server/threads/call_buffers.h"

namespace furrow::bench {

// On a free port of loopback, with Furrow's settings of gRPC and of malloc. It tells servers.py
// that it is ready.
inline std::unique_ptr<grpc::Server> StartLikeFurrow(grpc::ServerBuilder& builder) {
  KeepCallBuffers();
  ConfigureTransport(std::chrono::seconds(kDefaultConnectionAgeSeconds), builder);
  int port = 0;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  std::cerr << "gRPC on 127.0.0.1:" << port << " \"ready\"\n";
  return server;
}

}  // namespace furrow::bench
