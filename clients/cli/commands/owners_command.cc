#include <iostream>

#include "absl/strings/str_join.h"
#include "clients/cli/commands/upkeep_commands.h"
#include "clients/cli/remote/patience.h"
#include "clients/cli/reports/message_sheet.h"
#include "furrow/v1/owner_service.grpc.pb.h"

namespace furrow {

using OwnerStub = v1::OwnerService::Stub;

absl::Status RunOwnersErase(bool confirmed, const ManageFlags& common) {
  if (!confirmed) {
    return absl::FailedPreconditionError(
        Format("nothing was erased. This would remove all models, datasets, fleets, jobs and "
               "history of %s, for good; to do that, add --yes",
               Quoted(common.subject)));
  }
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(common.service));
  v1::EraseOwnerRequest request;
  request.set_owner(common.subject);
  request.set_confirm(common.subject);
  v1::EraseOwnerResponse erased;
  const absl::Status status = connection.Call(&OwnerStub::EraseOwner, request, &erased, kNoLimit);
  if (MayPass(status)) Tell("note", "the erasure may not be complete; run this command again");
  RETURN_IF_ERROR(status);

  for (const std::string& note : erased.notes()) Tell("warning", note);
  if (erased.ByteSizeLong() == 0) {
    Tell("note", "nothing was stored under that name; check its spelling if that is a surprise");
  }
  if (common.format == OutputFormat::kTable) std::cout << "Erased of " << common.subject << ":\n";
  const MessageSheet sheet(*v1::EraseOwnerResponse::descriptor(), {"notes"}, common.format,
                           UnitSystem::kMetric);
  WriteRecordOrJson({sheet.Header(), sheet.Cells(erased)}, erased, common.format, std::cout);
  return absl::OkStatus();
}

absl::Status RunWhoami(const ManageFlags& common) {
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(common.service));
  v1::Caller caller;
  RETURN_IF_ERROR(connection.Call(&OwnerStub::GetCaller, v1::GetCallerRequest(), &caller));
  const auto or_else = [&](const std::string& cell, const std::string& words) {
    return cell.empty() && common.format == OutputFormat::kTable ? words : cell;
  };
  const Sheet sheet = {
      {"name", "owner", "scopes", "expire_time"},
      {or_else(caller.name(), "(none: no token is needed)"),
       or_else(caller.owner(), "(none: an operator, who sees every owner's names)"),
       absl::StrJoin(caller.scopes(), " "), TimeText(caller.expire_time())}};
  WriteRecordOrJson(sheet, caller, common.format, std::cout);
  return absl::OkStatus();
}

}  // namespace furrow
