#include <iostream>

#include "clients/cli/commands/upkeep_commands.h"
#include "clients/cli/io/training_input.h"
#include "clients/cli/remote/connection.h"
#include "clients/cli/reports/message_sheet.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

absl::Status FollowDataset(const Connection& connection, const RetrainingFlags& flags,
                           const ManageFlags& common) {
  v1::SetRetrainingRequest request;
  request.set_name(common.subject);
  request.set_dataset(flags.dataset);
  request.set_every_rows(flags.every_rows);
  // An absent spec stands for the serving version's, and an empty one for the defaults.
  if (!flags.spec.empty()) {
    ASSIGN_OR_RETURN(*request.mutable_spec(), ReadSpec({.spec = flags.spec}));
  }
  v1::Retraining set;
  RETURN_IF_ERROR(connection.Call(&TrainingStub::SetRetraining, request, &set));
  if (connection.own_server() != nullptr) {
    Tell("note", "its jobs run only while `furrow serve` runs on this store");
  }
  WriteLineOrJson(Format("%s follows dataset %s, with a job for every %d changed rows", set.name(),
                         set.dataset(), set.every_rows()),
                  set, common.format, std::cout);
  return absl::OkStatus();
}

absl::Status StopFollowing(const Connection& connection, const ManageFlags& common) {
  v1::StopRetrainingRequest request;
  request.set_name(common.subject);
  google::protobuf::Empty done;
  RETURN_IF_ERROR(connection.Call(&TrainingStub::StopRetraining, request, &done));
  WriteLineOrJson(common.subject + " follows no dataset now", done, common.format, std::cout);
  return absl::OkStatus();
}

absl::Status ShowFollowing(const Connection& connection, const ManageFlags& common) {
  v1::GetRetrainingRequest request;
  request.set_name(common.subject);
  v1::Retraining retraining;
  RETURN_IF_ERROR(connection.Call(&TrainingStub::GetRetraining, request, &retraining));
  const MessageSheet sheet(*v1::Retraining::descriptor(), {"spec"}, common.format,
                           UnitSystem::kMetric);
  WriteRecordOrJson({sheet.Header(), sheet.Cells(retraining)}, retraining, common.format,
                    std::cout);
  return absl::OkStatus();
}

}  // namespace

absl::Status RunModelsRetrain(const RetrainingFlags& flags, const ManageFlags& common) {
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(common.service));
  if (flags.stop) return StopFollowing(connection, common);
  return flags.every_rows == 0 ? ShowFollowing(connection, common)
                               : FollowDataset(connection, flags, common);
}

}  // namespace furrow
