#include "engine/tasks/task.h"
#include "server/fleet/tables/inbox.h"
#include "server/fleet/training_rows.h"
#include "server/registry/model_ref.h"
#include "server/service/fleet/fleet_handlers.h"
#include "server/service/fleet/named_fleet.h"
#include "server/service/messages/fields.h"

namespace furrow {
namespace {

void DescribeSettings(const tables::Fleet& fleet, v1::Fleet* message) {
  message->set_name(fleet.name);
  message->set_model(fleet.model);
  message->set_keep_days(fleet.keep_days);
  message->set_fuel_dataset(FleetDataset(fleet.name, task_name::kFuel));
  message->set_traction_dataset(FleetDataset(fleet.name, task_name::kTraction));
}

absl::Status DescribeFleet(sql::Database& database, const tables::Fleet& fleet,
                           v1::Fleet* message) {
  DescribeSettings(fleet, message);
  ASSIGN_OR_RETURN(const tables::Backlog backlog, tables::BacklogOf(database, fleet));
  message->set_machines(fleet.machines);
  message->set_fields(fleet.fields);
  message->set_size_bytes(fleet.bytes + backlog.bytes);
  message->set_pending_samples(backlog.samples);
  message->set_settled(fleet.closed_ms == fleet.close_ms);
  message->set_error(fleet.error);
  return absl::OkStatus();
}

absl::Status CheckSettings(const ServiceContext& service, const v1::UpdateFleetRequest& request) {
  if (request.has_keep_days() &&
      (request.keep_days() < 1 || request.keep_days() > tables::kMaxKeepDays)) {
    return BadField(code::kOutOfRange, "keep_days",
                    Format("is %d; expected 1 to %d.", request.keep_days(), tables::kMaxKeepDays));
  }
  // A worker sees what the fleet's owner does, whoever has set it.
  return AboutField(
      "model",
      service.registry.ResolveFor(task_name::kFuel, request.model(), OwnerOf(request.fleet()))
          .status());
}

}  // namespace

absl::Status ListFleets(ServiceContext& service, Call& call, const v1::ListFleetsRequest& request,
                        v1::ListFleetsResponse* response) {
  ASSIGN_OR_RETURN(const size_t size, PageSize(request.page_size()));
  const std::string& after = request.page_token();
  if (!after.empty() && !CheckFleetName(after).ok()) return BadPageToken();
  ASSIGN_OR_RETURN(std::vector<tables::Fleet> page,
                   tables::ListFleets(service.store.database, after, size + 1, call.owner()));
  response->set_next_page_token(
      EndPage(page, size, [](const tables::Fleet& last) { return last.name; }));
  for (const tables::Fleet& fleet : page) DescribeSettings(fleet, response->add_fleets());
  return absl::OkStatus();
}

absl::Status GetFleet(ServiceContext& service, Call& call, const v1::GetFleetRequest& request,
                      v1::Fleet* response) {
  ASSIGN_OR_RETURN(const tables::Fleet fleet, NamedFleet(service, call, request.fleet()));
  return DescribeFleet(service.store.database, fleet, response);
}

absl::Status FinishJobs(ServiceContext& service, Call& call, const v1::FinishJobsRequest& request,
                        v1::Fleet* response) {
  ASSIGN_OR_RETURN(const tables::Fleet fleet, NamedFleet(service, call, request.fleet()));
  const auto ask = [](tables::FleetWrite& write) {
    tables::Fleet& asked = write.fleet;
    asked.close_ms = std::max(asked.read_ms, asked.close_ms + 1);
    asked.due_ms = 0;
    asked.error.clear();
    if (asked.lease.empty()) asked.lease_end_ms = std::min(asked.lease_end_ms, asked.read_ms);
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(const tables::Fleet changed,
                   tables::ChangeFleet(service.store.database, fleet, {}, ask));
  return DescribeFleet(service.store.database, changed, response);
}

absl::Status UpdateFleet(ServiceContext& service, Call& call, const v1::UpdateFleetRequest& request,
                         v1::Fleet* response) {
  RETURN_IF_ERROR(CheckFleetToWrite(call, request.fleet()));
  RETURN_IF_ERROR(CheckSettings(service, request));
  sql::Database& database = service.store.database;
  ASSIGN_OR_RETURN(const tables::Fleet fleet, tables::GetOrMakeFleet(database, request.fleet()));
  const auto set = [&](tables::FleetWrite& write) {
    if (request.has_model())
      write.fleet.model = service.registry.Qualify(request.model(), fleet.owner);
    if (request.has_keep_days()) write.fleet.keep_days = request.keep_days();
    write.fleet.Interrupt();
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(const tables::Fleet changed, tables::ChangeFleet(database, fleet, {}, set));
  return DescribeFleet(database, changed, response);
}

absl::Status DeleteFleet(ServiceContext& service, Call& call, const v1::DeleteFleetRequest& request,
                         google::protobuf::Empty* /*response*/) {
  constexpr std::chrono::seconds kLongestPurge(5);
  ASSIGN_OR_RETURN(const tables::Fleet fleet, NamedFleet(service, call, request.fleet()));
  sql::Database& database = service.store.database;
  ASSIGN_OR_RETURN(const tables::Fleet deleted, tables::MarkDeleted(database, fleet));
  // A worker deletes what is left.
  bool more = true;
  const auto purge = [&](tables::FleetWrite& write) -> absl::Status {
    ASSIGN_OR_RETURN(more, tables::PurgeSome(write));
    return absl::OkStatus();
  };
  for (const auto end = sql::Clock::now() + kLongestPurge; more && sql::Clock::now() < end;) {
    if (!tables::ChangeFleet(database, deleted, {}, purge).ok()) break;
  }
  return absl::OkStatus();
}

}  // namespace furrow
