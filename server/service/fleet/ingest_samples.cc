#include "absl/time/clock.h"
#include "engine/logs/files/read.h"
#include "server/fleet/tables/machines.h"
#include "server/service/fleet/fleet_handlers.h"
#include "server/service/fleet/named_fleet.h"
#include "server/service/gate/request_scan.h"
#include "server/service/telemetry/sample_wire.h"
#include "server/service/transfer/input_files.h"
#include "server/service/transfer/upload_header.h"
#include "server/telemetry/problem_codec.h"
#include "server/telemetry/sample_codec.h"

namespace furrow {
namespace {

SampleBatch BatchOf(const v1::IngestSamplesRequest& request) {
  SampleBatch batch;
  for (const v1::Sample& message : request.samples()) {
    batch.samples.push_back(ReadSample(message));
    if (message.has_tank_level_pct())
      AddTankPercent(message.tank_level_pct(), batch.samples.back());
    batch.machine_ids.emplace_back(message.machine_id());
  }
  return batch;
}

// The count lags by what is in the inbox, so the limit may be passed by that much.
absl::Status AdmitMachine(sql::Database& database, const tables::Fleet& fleet,
                          std::string_view id) {
  if (fleet.machines < tables::kMaxMachines) return absl::OkStatus();
  ASSIGN_OR_RETURN(const tables::Machine machine, tables::GetMachine(database, fleet, id));
  if (machine.stored_bytes > 0) return absl::OkStatus();
  return BadField(code::kOutOfRange, "machine_id",
                  Format("is new, and the fleet has %d machines, the most that it may have.",
                         tables::kMaxMachines));
}

absl::StatusOr<logs::LogSet> ReadLogFiles(const Call& call,
                                          const v1::IngestSamplesRequest& request) {
  ASSIGN_OR_RETURN(const std::vector<NamedBytes> files, FilesOf(request.files()));
  ASSIGN_OR_RETURN(ReadOptions options, ToReadOptions(request.read(), call));
  options.keeps_tank_percent = true;
  ASSIGN_OR_RETURN(const Ticket turn, TakeTurnToRead(call));
  return logs::ReadLogs(AsStreams(files), options);
}

absl::Status AddLogs(logs::LogSet set, BatchPacker& packer, v1::IngestSamplesResponse& response) {
  for (const logs::JobLog& log : set.jobs)
    RETURN_IF_ERROR(packer.Add(log.facts.machine_id, log.samples));
  packer.CountRefused(set.lost_records);
  for (std::string& note : set.notes) response.add_notes(std::move(note));
  for (const Problem& warning : set.warnings) response.add_notes(warning.Message());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> IngestSamples(ServiceContext& service, Call& call,
                                          std::string_view request) {
  v1::IngestSamplesRequest parsed;
  std::optional<SplitBatch> split;
  {
    ASSIGN_OR_RETURN(const Ticket turn, call.TakeTurn(call.admission->log_chunks, 0));
    if (request.size() <= kMaxRequestBytes) split = SplitFleetSamples(request, kMaxChunkSamples);
    if (!split) {
      RETURN_IF_ERROR(ParseRequest(request, &parsed));
      split = {parsed.fleet(), BatchOf(parsed)};
    }
  }
  const std::string name = QualifyName(split->fleet, call.owner());
  RETURN_IF_ERROR(CheckFleetToWrite(call, name));
  sql::Database& database = service.store.database;
  // A batch with nothing to keep makes no fleet.
  absl::StatusOr<tables::Fleet> fleet = tables::GetFleet(database, name);
  if (!absl::IsNotFound(fleet.status())) RETURN_IF_ERROR(fleet.status());
  const tables::Fleet known = fleet.value_or(tables::Fleet());
  BatchPacker packer(absl::ToUnixMillis(absl::Now()),
                     [&](std::string_view id) { return AdmitMachine(database, known, id); });
  RETURN_IF_ERROR(packer.Add(split->batch));
  v1::IngestSamplesResponse response;
  if (!parsed.files().empty()) {
    ASSIGN_OR_RETURN(logs::LogSet set, ReadLogFiles(call, parsed));
    RETURN_IF_ERROR(AddLogs(std::move(set), packer, response));
  }
  if (packer.kept() > 0) {
    if (!fleet.ok()) fleet = tables::GetOrMakeFleet(database, name);
    RETURN_IF_ERROR(fleet.status());
    RETURN_IF_ERROR(
        tables::AddToInbox(database, *fleet, packer.parcels(), call.grant->allowance()));
  }
  service.jobs.metrics.RecordFleetSamples("stored", packer.kept());
  if (packer.refused() > 0) service.jobs.metrics.RecordFleetSamples("refused", packer.refused());
  response.set_samples_stored(packer.kept());
  response.set_samples_refused(packer.refused());
  for (const Problem& refusal : packer.refusals()) {
    v1::Problem* told = response.add_refusals();
    WriteProblem(refusal, told);
    if (refusal.row) told->set_message(Format("samples[%d].%s", *refusal.row, refusal.Sentence()));
  }
  return response.SerializeAsString();
}

}  // namespace furrow
