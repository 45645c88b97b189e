#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <memory>
#include <string>

#include "clients/cli/commands.h"
#include "furrow/v1/model_service.grpc.pb.h"
#include "furrow/v1/prediction_service.grpc.pb.h"
#include "server/grpc/server.h"

namespace furrow {

// Stubs to a running service, or to one in this process. A command cannot tell the two apart.
class Connection {
 public:
  // If `ref` is the path of a .furrow file, that file is served too, and `ref` becomes its name.
  static absl::StatusOr<Connection> Open(const ServiceFlags& flags, std::string& ref);

  template <typename Stub, typename Request, typename Response>
  absl::Status Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                    const Request& request, Response* response) const {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + kDeadline);
    Stub stub(channel_, grpc::StubOptions());
    return ToStatus((stub.*method)(&context, request, response));
  }

  absl::StatusOr<v1::Model> GetModel(const std::string& ref) const;

 private:
  // Far beyond the longest call; it only keeps a dead server from hanging a script.
  static constexpr std::chrono::seconds kDeadline{60};

  absl::Status ToStatus(const grpc::Status& status) const;

  std::string address_;
  std::unique_ptr<Server> server_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace furrow
