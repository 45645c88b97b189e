#pragma once

#include <grpcpp/channel.h>

#include <set>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "furrow/v1/fleet_service.grpc.pb.h"
#include "furrow/v1/owner_service.grpc.pb.h"
#include "furrow/v1/training_service.grpc.pb.h"
#include "server/access/tokens.h"
#include "server/fleet/fleet_worker.h"
#include "server/fleet/tables/fleets.h"
#include "server/registry/sources.h"
#include "server/replica/server.h"
#include "server/telemetry/sample_codec.h"
#include "server/upkeep/erase.h"
#include "server/upkeep/tend.h"
#include "tests/support/await.h"
#include "tests/support/machine/machine.h"
#include "tests/support/messages.h"
#include "tests/support/models/ask.h"
#include "tests/support/program/tool.h"
#include "tests/support/stores/place.h"

namespace furrow {

using absl::StatusCode;
using testing::_;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A service with tokens, whose workers and upkeep run only when a test says so. All rows are made
// up.
class ErasureTest : public testing::TestWithParam<const char*> {
 protected:
  using FleetStub = v1::FleetService::Stub;
  using TrainingStub = v1::TrainingService::Stub;

  static constexpr std::chrono::hours kLongLease{1};
  static constexpr char kMarker[] = "zqxjkmarker";

  ErasureTest() {
    EXPECT_THAT(AddBuiltins(server_->registry()), IsOk());
    server_->Open();
  }

  bool OnSqlite() const { return GetParam() == std::string("sqlite"); }

  // The token of "" is the operator's.
  std::string WriteTokens() {
    std::string lines;
    for (const std::string owner : {"", "north", "north-2", "northern", "nort", "south"}) {
      const NewToken token =
          Must(MakeToken({owner.empty() ? "root" : owner, scope::kAdmin, owner}));
      secrets_[owner] = token.secret;
      lines += token.line + "\n";
    }
    return folder_.Write("tokens", lines);
  }

  std::unique_ptr<grpc::ClientContext> As(const std::string& owner) const {
    auto context = std::make_unique<grpc::ClientContext>();
    context->AddMetadata("authorization", "Bearer " + secrets_.at(owner));
    return context;
  }

  static absl::Status FromGrpc(const grpc::Status& status) {
    return {static_cast<StatusCode>(status.error_code()), status.error_message()};
  }

  template <typename Stub, typename Request, typename Response>
  absl::StatusOr<Response> Call(const std::string& caller,
                                grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                const std::type_identity_t<Request>& request) {
    Response response;
    RETURN_IF_ERROR(FromGrpc(
        (Stub(channel_, grpc::StubOptions()).*method)(As(caller).get(), request, &response)));
    return response;
  }

  absl::StatusOr<v1::EraseOwnerResponse> AskToErase(const std::string& caller,
                                                    const std::string& request) {
    return Call(caller, &v1::OwnerService::Stub::EraseOwner, Parse<v1::EraseOwnerRequest>(request));
  }

  v1::EraseOwnerResponse EraseNorth(const std::string& caller = "") {
    return Must(AskToErase(caller, "owner: 'north' confirm: 'north'"));
  }

  // Leaves an erasure as a crash just after its start would.
  void BeginErasingNorth() {
    const auto crash = [] { return absl::AbortedError("crash"); };
    ASSERT_THAT(Erase(store_.database, "north", "ann", crash), StatusIs(StatusCode::kAborted, _));
  }

  void Sql(const std::string& statement) { ASSERT_THAT(store_.database.Run(statement), IsOk()); }

  // Sends three rows, and runs `midway` while the service waits for the rest of them.
  absl::Status Upload(const std::string& dataset, const std::string& marker,
                      const std::function<void()>& midway = nullptr) {
    const std::string csv = Format("a,y,note\n1,2,%1$s\n2,4,%1$s\n3,6,%1$s\n", marker);
    auto request = Parse<v1::UploadDatasetRequest>(
        Format("header { dataset: '%s' task: 'table' request_id: '%s' files { name: '%s.csv' "
               "size_bytes: %d } } data: 'a'",
               dataset, marker, marker, csv.size()));
    const auto context = As("");
    TrainingStub stub(channel_);
    v1::UploadDatasetResponse response;
    const auto writer = stub.UploadDataset(context.get(), &response);
    writer->Write(request);
    if (midway) {
      Await("the upload", [&] { return server_->gate().admission().upload_bytes.held() > 0; });
      midway();
    }
    request.clear_header();
    request.set_data(csv.substr(1));
    writer->WriteLast(request, {});
    return FromGrpc(writer->Finish());
  }

  absl::StatusOr<uint32_t> Import(const std::string& name, const std::string& marker = "") {
    static const std::string kFile = Must(TrainOn({.task = "fuel"}, SteadyJobs(10)));
    ASSIGN_OR_RETURN(const StagedVersion staged,
                     store_.versions.Stage(
                         {.name = name, .task = "fuel", .request_id = marker, .creator = marker},
                         kFile, marker, marker));
    return store_.versions.Import(staged);
  }

  TrainingJob QueueJob(const std::string& caller, const std::string& model,
                       const std::string& dataset) {
    const auto request = Parse<v1::CreateJobRequest>(
        Format("model: '%s' dataset: '%s' request_id: 'r%d' spec { targets: 'y' }", model, dataset,
               ++requests_));
    return Must(store_.jobs.Get(Must(Call(caller, &TrainingStub::CreateJob, request)).id()));
  }

  TrainingJob Claim(const TrainingJob& job) {
    return Must(store_.leases.Claim(kLongLease, job.id)).value();
  }

  absl::Status Publish(const TrainingJob& held) {
    ASSIGN_OR_RETURN(const StagedVersion staged,
                     store_.versions.Stage({.name = held.model, .task = "table", .job_id = held.id},
                                           "file", ""));
    return store_.leases.Publish(held, staged, {});
  }

  // A study with one fit done, and another that a worker holds.
  FitRecord StartStudy(const TrainingJob& job, const std::string& marker) {
    EXPECT_THAT(store_.leases.AwaitFits(Claim(job), std::vector{marker, marker}, 2), IsOk());
    EXPECT_THAT(store_.fits.Finish(Must(store_.fits.Claim(kLongLease, job.id)).value(), marker),
                IsOk());
    return Must(store_.fits.Claim(kLongLease, job.id)).value();
  }

  // How many samples it stored.
  absl::StatusOr<size_t> Send(const std::string& fleet, const std::string& machine, int day = 0) {
    v1::IngestSamplesRequest request;
    request.set_fleet(fleet);
    for (const logs::Sample& sample :
         Machine(5000, kMorningMs + day * tables::kDayMs).Field(20).Log()) {
      v1::Sample* message = request.add_samples();
      WriteSample(sample, message);
      message->set_machine_id(machine);
    }
    ASSIGN_OR_RETURN(const auto reply, Call("", &FleetStub::IngestSamples, request));
    return reply.samples_stored();
  }

  // A field, and a finished job with its events and its training row.
  size_t FillFleet(const std::string& fleet, const std::string& marker) {
    v1::PutFieldsRequest fields;
    fields.set_fleet(fleet);
    fields.add_files()->set_data(Format(
        R"({"type": "Feature", "properties": {"field_id": "%s"}, "geometry": {"type": "Polygon",
            "coordinates": [[[9, 50], [9.01, 50], [9.01, 50.01], [9, 50.01], [9, 50]]]}})",
        marker));
    Must(Call("", &FleetStub::PutFields, fields));
    const size_t samples = Must(Send(fleet, marker));
    Must(Call("", &FleetStub::FinishJobs,
              Parse<v1::FinishJobsRequest>(Format("fleet: '%s'", fleet))));
    do {
      Sql(Format("UPDATE furrow_fleets SET lease_end_ms = 0 WHERE name = '%s'", fleet));
    } while (worker_.RunRound());
    // It then rests for good, with a batch in its inbox.
    Sql(Format("UPDATE furrow_fleets SET lease_end_ms = %d WHERE name = '%s'", tables::kNever,
               fleet));
    return samples + Must(Send(fleet, marker, /*day=*/1));
  }

  // A row with the given values, in SQL, and zero or nothing in every other column.
  void Insert(const std::string& table, std::map<std::string, std::string> values) {
    const char* columns =
        OnSqlite()
            ? "SELECT name, lower(type) FROM pragma_table_info($1)"
            : "SELECT column_name, data_type FROM information_schema.columns WHERE table_name = $1";
    for (const sql::Record& column : Must(store_.database.Query(columns, {table}))) {
      values.try_emplace(column.Text(0), column.Text(1) == "bigint" ? "0" : "''");
    }
    std::vector<std::string> names;
    std::vector<std::string> cells;
    for (const auto& [name, value] : values) {
      names.push_back(name);
      cells.push_back(value);
    }
    Sql(Format("INSERT INTO %s (%s) VALUES (%s)", table, absl::StrJoin(names, ", "),
               absl::StrJoin(cells, ", ")));
  }

  // Gives the owner rows in every table, and returns the counts that erasing it must give.
  std::string Fill(const std::string& owner, const std::string& marker) {
    const auto text = [&](const char* name) { return Format("'%s%s'", owner, name); };
    Must(Import(owner + ".fuel", marker + "1"));
    const int64_t rows_before = DatasetRows();
    const int64_t datasets_before = CountRows(store_, "furrow_datasets");
    Must(Import(owner + ".fuel", marker + "2"));
    EXPECT_THAT(Upload(owner + ".rows", marker), IsOk());
    Insert("furrow_removals",
           {{"dataset_id", Format("'%s'", Must(store_.datasets.Get(owner + ".rows")).id)}});
    EXPECT_THAT(Publish(Claim(QueueJob(owner, owner + ".table", owner + ".rows"))), IsOk());
    StartStudy(QueueJob(owner, owner + ".study", owner + ".rows"), marker);
    Insert("furrow_rollouts", {{"name", text(".fuel")}});
    Insert("furrow_rollout_truths", {{"name", text(".fuel")}});
    Insert("furrow_retraining",
           {{"name", text(".table")}, {"owner", text("")}, {"dataset", text(".rows")}});
    const size_t samples = FillFleet(owner + ".farm", marker);
    staged_.push_back(Must(StagedBlob::Write(store_.database, marker, owner)));
    return Format(
        "models: 2 versions: 3 datasets: %d dataset_rows: %d training_jobs: 2 changes: 5 fleets: 1 "
        "samples: %d field_jobs: 1",
        CountRows(store_, "furrow_datasets") - datasets_before, DatasetRows() - rows_before,
        samples);
  }

  int64_t DatasetRows() {
    const sql::Rows sum = Must(store_.database.Query(
        "SELECT CAST(SUM(row_count - removed_rows) AS BIGINT) FROM furrow_datasets", {}));
    return sum.at(0).Int(0);
  }

  std::vector<std::string> Tables() {
    return sql::Convert(
        Must(store_.database.Query(store_.database.backend().dialect.list_tables, {})),
        [](const sql::Record& row) { return row.Text(0); });
  }

  // Every row of the store, but for the three that an erasure leaves.
  std::multiset<std::string> AllRows() {
    std::multiset<std::string> all;
    for (const std::string& table : Tables()) {
      if (table == "furrow_erasures") continue;
      const char* where = table == "furrow_changes"  ? " WHERE action <> 'erase'"
                          : table == "furrow_models" ? " WHERE name <> 'last job'"
                                                     : "";
      for (const sql::Record& row :
           Must(store_.database.Query("SELECT * FROM " + table + where, {}))) {
        std::string line = table;
        for (const auto& cell : row.cells) line += Format("|%d:%s", cell.number, cell.text);
        all.insert(line);
      }
    }
    return all;
  }

  // The start of each row that has come, gone or changed.
  std::vector<std::string> RowsChangedSince(const std::multiset<std::string>& before) {
    std::vector<std::string> changed;
    std::ranges::set_symmetric_difference(before, AllRows(), std::back_inserter(changed));
    for (std::string& row : changed) row = absl::CEscape(row.substr(0, 120));
    return changed;
  }

  // Whether pg_dump, or any of SQLite's files, has the text as it is or in hex.
  bool StoreHolds(const std::string& text) {
    const std::string bytes = OnSqlite() ? SqliteFiles() : place_.postgres().Dump();
    return bytes.find(text) != std::string::npos ||
           bytes.find(absl::BytesToHexString(text)) != std::string::npos;
  }

  // Another process reads them, since closing a file drops this one's locks on it.
  std::string SqliteFiles() {
    const std::string copy = folder_.path() / "copy";
    EXPECT_EQ(Tool({"sh", "-c", R"(cat "$0"* > "$1")", place_.location(), copy}).Wait().exit_code,
              0);
    return Contents(copy);
  }

  ScratchFolder folder_;
  std::map<std::string, std::string> secrets_;
  int requests_ = 0;
  StorePlace place_{GetParam()};
  std::unique_ptr<Server> server_ =
      Must(Server::Start({.store = place_.location(), .access = {.tokens = WriteTokens()}}));
  Store& store_ = server_->store();
  std::shared_ptr<grpc::Channel> channel_ = server_->InProcessChannel();
  Metrics metrics_{{}};
  FleetWorker worker_{{store_, server_->registry(), server_->rollouts(), metrics_,
                       /*alert_level_pct=*/99, kLongLease}};
  std::vector<std::unique_ptr<StagedBlob>> staged_;  // as by uploads that died
};

// For what no statement decides, and for the file itself.
class SqliteErasureTest : public ErasureTest {};

}  // namespace furrow
