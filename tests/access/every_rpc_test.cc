#include <set>

#include "absl/strings/str_replace.h"
#include "furrow/v1/fleet_service.pb.h"
#include "furrow/v1/owner_service.grpc.pb.h"
#include "grpc/health/v1/health.pb.h"
#include "guarded_service.h"
#include "inference/inference.pb.h"
#include "tests/support/await.h"

namespace furrow {
namespace {

using absl::StatusCode;
using testing::_;
using testing::AnyOf;
using testing::HasSubstr;
using testing::Not;

const std::string kInference = "inference.GRPCInferenceService.";

// An RPC, the scopes besides admin that docs/reference/access.md gives it, and a request for
// something of the owner `north`. An empty request lists whatever the caller may see.
struct Case {
  std::string method;
  std::set<std::string> scopes;
  std::string request;
};

std::vector<Case> PredictionCases() {
  const std::set<std::string> predict = {"predict"};
  const std::set<std::string> any = {"predict", "ingest", "train"};
  return {
      {"PredictionService.PredictTraction", predict, "model: 'north.m'"},
      {"PredictionService.PredictFuel", predict, "model: 'north.m@1'"},
      {"PredictionService.PredictSoilTemperature", predict, "model: 'north.m@default'"},
      {"PredictionService.PredictSoilProperties", predict, "model: 'north.m'"},
      {"PredictionService.PredictTable", predict, "model: 'north.m'"},
      {"PredictionService.PredictColumns", predict, "task: 'table' model: 'north.m'"},
      {"PredictionService.DecideColumns", predict, "task: 'plan' model: 'north.m'"},
      {"PredictionService.ConvertFiles", predict, "task: 'table' model: 'north.m'"},
      {"PredictionService.PlanOperation", predict, "model: 'north.m'"},
      {"PredictionService.PredictOutlook", predict, "model: 'north.m'"},
      {"PredictionService.GetVocabulary", any, ""},
      {kInference + "ModelInfer", predict, "model_name: 'north.m' model_version: '1'"},
      {kInference + "ModelMetadata", any, "name: 'north.m'"},
  };
}

// Those that delete come last.
std::vector<Case> StoreCases() {
  const std::set<std::string> ingest = {"ingest"};
  const std::set<std::string> train = {"train"};
  const std::set<std::string> rows = {"ingest", "train"};
  const std::set<std::string> any = {"predict", "ingest", "train"};
  const std::string file = " files { name: 'a.csv' size_bytes: 1 } }";
  const std::string fleet = "fleet: 'north.f' ";
  return {
      {"TelemetryService.StreamLog", ingest, "open { model: 'north.m' }"},
      {"TelemetryService.StreamLog", ingest,
       "open { dataset: 'north.fleet' machine_id: 'a' job_id: 'b' rated_power_kw: 99 }"},
      {"TelemetryService.UploadLog", ingest, "header { model: 'north.m'" + file},
      {"TelemetryService.UploadLog", ingest, "header { dataset: 'north.fleet'" + file},
      {"FleetService.IngestSamples", ingest,
       fleet + "samples { machine_id: 'a' time { seconds: 1714550400 } }"},
      {"FleetService.FinishJobs", ingest, fleet},
      {"FleetService.PutMachines", ingest, fleet + "machines { machine_id: 'a' }"},
      {"FleetService.PutFields", ingest, fleet},
      {"FleetService.ListMachines", rows, fleet},
      {"FleetService.ListFields", rows, fleet},
      {"FleetService.ListFieldJobs", rows, fleet},
      {"FleetService.GetFieldJob", rows, fleet + "job_id: '$FIELD_JOB'"},
      {"FleetService.ListEvents", rows, fleet},
      {"FleetService.WatchEvents", rows, fleet + "after: 'no cursor'"},
      {"FleetService.GetFleetReport", rows, fleet},
      {"FleetService.ListFleets", rows, ""},
      {"FleetService.GetFleet", rows, fleet},
      {"FleetService.UpdateFleet", {}, fleet + "keep_days: 9"},
      {"ModelService.ListModels", any, ""},
      {"ModelService.GetModel", any, "model: 'north.m'"},
      {"ModelService.PromoteModel", {}, "model: 'north.m@1' alias: 'next'"},
      {"ModelService.RollBackModel", {}, "name: 'north.m'"},
      {"ModelService.StartRollout", {}, "model: 'north.m@2' percent: 10"},
      {"ModelService.GetRollout", train, "name: 'north.m'"},
      {"ModelService.StopRollout", {}, "name: 'north.m'"},
      {"ModelService.GetReport", train, "model: 'north.m'"},
      {"ModelService.ExportModel", train, "model: 'north.m'"},
      {"ModelService.ImportModel", {}, "header { name: 'north.m' size_bytes: 1 }"},
      {"ModelService.ListChanges", train, ""},
      {"ModelService.ListChanges", train, "name: 'north.m'"},
      {"TrainingService.UploadDataset", rows, "header { dataset: 'north.d' task: 'table'" + file},
      {"TrainingService.GetDataset", rows, "dataset: 'north.d'"},
      {"TrainingService.ListDatasets", rows, ""},
      {"TrainingService.ExportDataset", train, "dataset: 'north.d'"},
      {"TrainingService.ExportDataset", train, "job: '$JOB'"},
      {"TrainingService.ListRows", train, "dataset: 'north.d'"},
      {"TrainingService.ListUploads", rows, "dataset: 'north.d'"},
      {"TrainingService.RemoveRows", train, "dataset: 'north.d' row_numbers: 1"},
      {"TrainingService.UploadDataset", train, "header { dataset: 'north.d' replace: true" + file},
      {"TrainingService.UploadDataset", train,
       "header { dataset: 'north.d' replace_rows: 2" + file},
      {"TrainingService.SetRetraining", {}, "name: 'north.m' dataset: 'north.d' every_rows: 999"},
      {"TrainingService.GetRetraining", train, "name: 'north.m'"},
      {"TrainingService.StopRetraining", {}, "name: 'north.m'"},
      {"TrainingService.CreateJob", train, "model: 'north.m' dataset: 'north.d'"},
      {"TrainingService.GetJob", train, "id: '$JOB'"},
      {"TrainingService.ListJobs", train, ""},
      {"TrainingService.ListJobs", train, "model: 'north.m'"},
      {"TrainingService.CancelJob", train, "id: '$JOB'"},
      {"TrainingService.WatchJob", train, "id: '$JOB'"},
      {"OwnerService.GetCaller", any, ""},
      {"FleetService.DeleteFleet", {}, fleet},
      {"ModelService.DeleteAlias", {}, "name: 'north.m' alias: 'default'"},
      {"ModelService.DeleteModel", {}, "model: 'north.m@1'"},
      {"TrainingService.DeleteDataset", {}, "dataset: 'north.d'"},
      {"OwnerService.EraseOwner", {}, "owner: 'north' confirm: 'north'"},
  };
}

std::vector<Case> Cases() {
  std::vector<Case> cases = PredictionCases();
  std::ranges::move(StoreCases(), std::back_inserter(cases));
  return cases;
}

class EveryRpcTest : public testing::TestWithParam<const char*>, public GuardedService {
 protected:
  EveryRpcTest() : GuardedService(GetParam()) {
    Must(replica_.Upload("north.d", PlaneCsv(60)));
    const std::string request =
        Format("model: 'north.m' dataset: 'north.d' spec { %s }", kQuickSpec);
    job_ = replica_.Finish(Must(replica_.Call(&TrainingStub::CreateJob, request)).id()).id();
    // A candidate for a rollout.
    replica_.Finish(Must(replica_.Call(&TrainingStub::CreateJob, request)).id());
    AddFieldJob();
  }

  void AddFieldJob() {
    const SharedChannel north = As(north_);
    std::string samples = "fleet: 'north.f'";
    for (int minute = 0; minute < 5; ++minute) {
      samples +=
          Format(" samples { machine_id: 'a' time { seconds: %d } }", 1714550400 + 60 * minute);
    }
    ASSERT_THAT(CallRaw(north, "furrow.v1.FleetService.IngestSamples", samples).status, IsOk());
    v1::ListFieldJobsResponse listed;
    Await("the fleet's job", [&] {
      listed.ParseFromString(
          CallRaw(north, "furrow.v1.FleetService.ListFieldJobs", "fleet: 'north.f'").bytes);
      return !listed.jobs().empty();
    });
    field_job_ = listed.jobs(0).job_id();
  }

  RawReply Ask(const SharedChannel& channel, const Case& one) const {
    return CallRaw(channel, (one.method.starts_with(kInference) ? "" : "furrow.v1.") + one.method,
                   absl::StrReplaceAll(one.request, {{"$JOB", job_}, {"$FIELD_JOB", field_job_}}));
  }

  std::string job_;
  std::string field_job_;
};

TEST(EveryRpcListTest, HasACaseForEach) {
  std::set<std::string> covered;
  for (const Case& one : Cases()) covered.insert(one.method);
  std::set<std::string> all;
  for (const auto& entry : std::filesystem::directory_iterator(SourcePath("proto/furrow/v1"))) {
    const auto* file = google::protobuf::DescriptorPool::generated_pool()->FindFileByName(
        "furrow/v1/" + entry.path().filename().string());
    ASSERT_NE(file, nullptr) << entry.path();
    for (int i = 0; i < file->service_count(); ++i) {
      const auto& service = *file->service(i);
      for (int j = 0; j < service.method_count(); ++j) {
        all.insert(service.name() + "." + service.method(j)->name());
      }
    }
  }
  const auto& inference = *inference::ModelInferRequest::descriptor()->file()->service(0);
  for (int i = 0; i < inference.method_count(); ++i) all.insert(inference.method(i)->full_name());
  // These refuse no owner, and have a test of their own.
  for (const char* name : {"ServerLive", "ServerReady", "ServerMetadata", "ModelReady"})
    covered.insert(kInference + name);
  EXPECT_EQ(covered, all);
}

TEST_P(EveryRpcTest, NeedsAKnownTokenButForHealth) {
  std::string altered = north_;
  altered.back() = altered.back() == '0' ? '1' : '0';
  const std::string stored = WordAfter(Contents(credentials_.Path("tokens")), "sha256=");
  for (const std::string& secret : {std::string(), altered, stored}) {
    const SharedChannel channel = As(secret);
    for (const Case& one : Cases()) {
      EXPECT_THAT(Ask(channel, one).status, StatusIs(StatusCode::kUnauthenticated, _))
          << one.method;
    }
    for (const char* version : {"v1", "v1alpha"}) {
      const std::string method =
          Format("grpc.reflection.%s.ServerReflection.ServerReflectionInfo", version);
      EXPECT_THAT(CallRaw(channel, method, "list_services: ''").status,
                  StatusIs(StatusCode::kUnauthenticated, _));
    }
    grpc::health::v1::HealthCheckResponse health;
    health.ParseFromString(CallRaw(channel, "grpc.health.v1.Health.Check", "").bytes);
    EXPECT_EQ(health.status(), health.SERVING);
  }
}

TEST_P(EveryRpcTest, TellsAnyoneItsHealthButOnlyAnOwnerThatAModelIsReady) {
  const std::string yes = Parse<inference::ModelReadyResponse>("ready: true").SerializeAsString();
  const SharedChannel nobody = As("");
  for (const char* name : {"ServerLive", "ServerReady"})
    EXPECT_EQ(CallRaw(nobody, kInference + name, "").bytes, yes);
  for (const char* name : {"ServerMetadata", "ModelReady"}) {
    EXPECT_THAT(CallRaw(nobody, kInference + name, "").status,
                StatusIs(StatusCode::kUnauthenticated, _));
  }
  const Case ready = {kInference + "ModelReady", {}, "name: 'north.m'"};
  const RawReply theirs = Ask(As(nor_), ready);

  EXPECT_THAT(theirs.status, IsOk());
  EXPECT_EQ(theirs.bytes, "");
  EXPECT_EQ(Ask(As(north_), ready).bytes, yes);
}

TEST_P(EveryRpcTest, NeedsItsScope) {
  for (const std::string scope : {"predict", "ingest", "train"}) {
    const SharedChannel channel = As(AddToken(scope, scope, "north"));
    for (const Case& one : Cases()) {
      const absl::Status status = Ask(channel, one).status;
      EXPECT_EQ(absl::IsPermissionDenied(status), !one.scopes.contains(scope))
          << one.method << " with " << scope << ": " << status;
    }
    EXPECT_THAT(Ask(channel, {"TrainingService.CreateJob",
                              {},
                              "model: 'north.m' dataset: 'north.d' promote_if_better: true"})
                    .status,
                StatusIs(StatusCode::kPermissionDenied, _));
  }
}

TEST_P(EveryRpcTest, FindsNothingOfAnotherOwner) {
  const SharedChannel own = As(north_);
  const SharedChannel other = As(nor_);
  for (const Case& one : Cases()) {
    SCOPED_TRACE(one.method + " " + one.request);
    const RawReply theirs = Ask(other, one);
    const RawReply ours = Ask(own, one);

    EXPECT_EQ(theirs.status.code(), one.request.empty() ? StatusCode::kOk : StatusCode::kNotFound);
    EXPECT_THAT(theirs.bytes, Not(HasSubstr("north")));
    // Else the request could be NOT_FOUND for some other reason.
    EXPECT_THAT(ours.status.code(), AnyOf(StatusCode::kOk, StatusCode::kInvalidArgument,
                                          StatusCode::kFailedPrecondition))
        << ours.status;
    if (one.method.ends_with("GetVocabulary")) {
      EXPECT_EQ(ours.bytes, theirs.bytes);
    } else if (one.method.ends_with("GetCaller")) {
      EXPECT_THAT(ours.bytes, HasSubstr("north-all"));
    } else if (one.request.empty()) {
      EXPECT_THAT(ours.bytes, HasSubstr("north."));
    }
  }
}

TEST_P(EveryRpcTest, AnswersAnotherOwnerTheSameOnceTheThingIsGone) {
  const SharedChannel other = As(nor_);
  const auto answers = [&] {
    std::vector<std::string> all;
    for (const Case& one : Cases()) all.push_back(Ask(other, one).status.ToString());
    return all;
  };
  const std::vector<std::string> before = answers();

  Must(replica_.Call(&ModelStub::DeleteAlias, "name: 'north.m' alias: 'default'"));
  Must(replica_.Call(&ModelStub::DeleteModel, "model: 'north.m@1'"));
  Must(replica_.Call(&TrainingStub::DeleteDataset, "dataset: 'north.d'"));

  EXPECT_EQ(answers(), before);

  Must(replica_.Call(&v1::OwnerService::Stub::EraseOwner, "owner: 'north' confirm: 'north'"));

  EXPECT_EQ(answers(), before);
}

INSTANTIATE_TEST_SUITE_P(Stores, EveryRpcTest, kBothStores, StoreKind);

}  // namespace
}  // namespace furrow
