#include <iostream>

#include "clients/cli/commands/upkeep_commands.h"
#include "clients/cli/io/output.h"
#include "clients/cli/remote/connection.h"
#include "clients/cli/reports/rollout_report.h"

namespace furrow {
namespace {

template <typename Request>
absl::StatusOr<v1::Rollout> CallOnRollout(const ManageFlags& common,
                                          grpc::Status (ModelStub::*method)(grpc::ClientContext*,
                                                                            const Request&,
                                                                            v1::Rollout*)) {
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(common.service));
  Request request;
  request.set_name(common.subject);
  v1::Rollout rollout;
  RETURN_IF_ERROR(connection.Call(method, request, &rollout));
  return rollout;
}

}  // namespace

absl::Status RunStartRollout(const std::string& mode, const RolloutFlags& flags,
                             const ManageFlags& common) {
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(common.service));
  v1::StartRolloutRequest request;
  request.set_model(common.subject);
  request.set_alias(flags.alias);
  request.set_mode(mode);
  if (flags.percent) request.set_percent(*flags.percent);
  request.set_sticky_by(flags.sticky_by);
  v1::Rollout rollout;
  RETURN_IF_ERROR(connection.Call(&ModelStub::StartRollout, request, &rollout));
  if (connection.own_server() != nullptr) {
    Tell("note", "only calls to a `furrow serve` on this store take part in it");
  }
  WriteLineOrJson(RolloutHeadline(rollout), rollout, common.format, std::cout);
  return absl::OkStatus();
}

absl::Status RunModelsRollout(const RolloutFlags& flags, const ManageFlags& common) {
  ASSIGN_OR_RETURN(const v1::Rollout rollout, flags.stop
                                                  ? CallOnRollout(common, &ModelStub::StopRollout)
                                                  : CallOnRollout(common, &ModelStub::GetRollout));
  WriteRolloutReport(rollout, common.format, flags.units, std::cout);
  return absl::OkStatus();
}

}  // namespace furrow
