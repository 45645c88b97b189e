#include "engine/builtin/builtin.h"
#include "furrow/artifact/artifact.pb.h"
#include "furrow/v1/fleet_service.pb.h"
#include "furrow/v1/prediction_service.pb.h"
#include "owned_service.h"

namespace furrow {
namespace {

using absl::StatusCode;
using testing::_;
using testing::HasSubstr;
using testing::Not;

class SharedModelsTest : public OwnedServiceTest {
 protected:
  SharedModelsTest() {
    ImportFuel(shared_, "region", FuelFile(30));
    UploadJobs(north_, "jobs", JobsCsv("a", 30, /*count=*/4));
  }

  RawReply Create(const std::string& spec) const {
    return Raw(north_, "TrainingService.CreateJob",
               Format("model: 'own' dataset: 'jobs' spec { %s }", spec));
  }

  v1::Job Queue(const std::string& spec) const {
    return Get<v1::Job>(north_, "TrainingService.CreateJob",
                        Format("model: 'own' dataset: 'jobs' spec { %s }", spec));
  }

  double LitersPerHour(const std::string& ref) const {
    return Ask(**Must(server_->registry().Resolve(ref))->model,
               {{"rated_power_kw", 100.0}, {"total_time_s", 3600.0}})["fuel_l"]
        .value;
  }

  void ReplaceSharedModel(double l_per_h) const {
    ImportFuel(shared_, "region", FuelFile(l_per_h));
    Get<v1::AliasMove>(shared_, "ModelService.PromoteModel", "model: 'region@2' force: true");
  }
};

using SqliteSharedModelsTest = SharedModelsTest;

TEST_P(SqliteSharedModelsTest, EveryOwnerCanCallOneAndUseItForLogsAndFleets) {
  for (const auto& [method, request] : std::vector<std::pair<std::string, std::string>>{
           {"PredictionService.PredictFuel",
            "model: 'shared.region' rows { rated_power_kw: 100 total_time_s: 3600 }"},
           {"inference.GRPCInferenceService.ModelMetadata", "name: 'shared.region'"},
           {"TelemetryService.StreamLog", "open { model: 'shared.region@1' rated_power_kw: 99 }"},
           {"FleetService.UpdateFleet", "fleet: 'farm' model: 'shared.region'"}}) {
    const RawReply reply = Raw(south_, method, request);
    EXPECT_THAT(reply.status, IsOk()) << method;
    EXPECT_THAT(reply.bytes, HasSubstr("shared.region")) << method;
  }
  EXPECT_THAT(Raw(south_, "ModelService.GetModel", "model: 'region'").status,
              StatusIs(StatusCode::kNotFound, HasSubstr("south.region")));
}

TEST_P(SharedModelsTest, PagesListThemInOrderWithTheOwnersOwn) {
  for (const std::string& secret : {north_, south_}) ImportFuel(secret, "m", FuelFile(10));
  ReplaceSharedModel(20);
  ASSERT_THAT(server_->registry().Add(
                  {"shared.mounted", 1, Source::kMounted, Model::Load(BuiltinFileOf("fuel"))}),
              IsOk());

  std::vector<std::string> listed;
  v1::ListModelsResponse page;
  do {
    page = Get<v1::ListModelsResponse>(
        south_, "ModelService.ListModels",
        Format("page_size: 1 page_token: '%s'", page.next_page_token()));
    const v1::Model& model = page.models(0);
    if (model.source() == "built-in") continue;
    listed.push_back(Format("%s@%d %s", model.name(), model.version(),
                            model.creator().empty() ? "anonymous" : "signed"));
  } while (!page.next_page_token().empty());

  EXPECT_THAT(listed,
              testing::ElementsAre("shared.mounted@1 anonymous", "shared.region@1 anonymous",
                                   "shared.region@2 anonymous", "south.m@1 signed"));
}

TEST_P(SqliteSharedModelsTest, NoOtherOwnerCanChangeOne) {
  for (const auto& [method, request] : std::vector<std::pair<std::string, std::string>>{
           {"ModelService.PromoteModel", "model: 'shared.region@1' alias: 'next'"},
           {"ModelService.RollBackModel", "name: 'shared.region'"},
           {"ModelService.DeleteAlias", "name: 'shared.region' alias: 'default'"},
           {"ModelService.DeleteModel", "model: 'shared.region@1'"},
           {"ModelService.ImportModel", "header { name: 'shared.new' size_bytes: 1 }"},
           {"TrainingService.CreateJob", "model: 'shared.region' dataset: 'jobs'"},
           {"TrainingService.SetRetraining", "name: 'shared.region' dataset: 'jobs' every_rows: 1"},
           {"TrainingService.StopRetraining", "name: 'shared.region'"}}) {
    EXPECT_THAT(Raw(north_, method, request).status,
                StatusIs(StatusCode::kPermissionDenied, HasSubstr("only its owner can change")))
        << method;
  }
}

TEST_P(SqliteSharedModelsTest, WhatOneWasMadeFromStaysPrivate) {
  AddWorker();
  UploadJobs(shared_, "pool", JobsCsv("secret-tractor", 30) + "secret-tractor,100,3600,900\n");
  const std::string job =
      Finished(
          Get<v1::Job>(shared_, "TrainingService.CreateJob", "model: 'm' dataset: 'pool'").id())
          .id();
  Get<v1::Fleet>(shared_, "FleetService.UpdateFleet", "fleet: 'farm'");
  Raw(shared_, "TrainingService.SetRetraining", "name: 'm' dataset: 'pool' every_rows: 9");

  for (const auto& [method, request] : std::vector<std::pair<std::string, std::string>>{
           {"ModelService.GetReport", "model: 'shared.m'"},
           {"ModelService.ExportModel", "model: 'shared.m'"},
           {"ModelService.ListChanges", "name: 'shared.m'"},
           {"TrainingService.GetDataset", "dataset: 'shared.pool'"},
           {"TrainingService.GetJob", "id: '" + job + "'"},
           {"TrainingService.ListJobs", "model: 'shared.m'"},
           {"TrainingService.GetRetraining", "name: 'shared.m'"},
           {"FleetService.GetFleet", "fleet: 'shared.farm'"}}) {
    EXPECT_THAT(Raw(shared_, method, request).status, IsOk()) << method;
    EXPECT_THAT(Raw(north_, method, request).status.code(),
                testing::AnyOf(StatusCode::kNotFound, StatusCode::kPermissionDenied))
        << method;
  }
  EXPECT_THAT(Raw(north_, "ModelService.ListChanges", "").bytes, Not(HasSubstr("shared")));
  for (const std::string& secret : {job, std::string("agronomist"), std::string("outlier")}) {
    EXPECT_THAT(Raw(shared_, "ModelService.GetModel", "model: 'm'").bytes, HasSubstr(secret));
    EXPECT_THAT(Raw(north_, "ModelService.GetModel", "model: 'shared.m'").bytes,
                Not(HasSubstr(secret)));
  }
  ASSERT_EQ(Finished(Queue("start_from: 'shared.m'").id()).state(), "succeeded");
  EXPECT_THAT(Raw(shared_, "ModelService.ExportModel", "model: 'm'").bytes,
              HasSubstr("secret-tractor"));
  EXPECT_THAT(Raw(north_, "ModelService.ExportModel", "model: 'own'").bytes,
              Not(HasSubstr("secret-tractor")));
}

TEST_P(SharedModelsTest, AJobKeepsTheVersionThatItsStartMeantAndItsModelStandsAlone) {
  const v1::Job job = Queue("start_from: 'shared.region'");
  ReplaceSharedModel(5);
  AddWorker();

  EXPECT_EQ(job.spec().start_from(), "shared.region@1");
  ASSERT_EQ(Finished(job.id()).state(), "succeeded");
  ASSERT_THAT(Raw(shared_, "ModelService.DeleteModel", "model: 'region@1'").status, IsOk());
  EXPECT_NEAR(LitersPerHour("north.own"), 30, 1.5);
  EXPECT_EQ(Get<v1::Model>(north_, "ModelService.GetModel", "model: 'own'").description(),
            "The model shared.region@1, adapted.");
}

TEST_P(SqliteSharedModelsTest, AJobWhoseStartWasDeletedSaysSo) {
  const v1::Job job = Queue("start_from: 'shared.region'");
  ReplaceSharedModel(5);
  ASSERT_THAT(Raw(shared_, "ModelService.DeleteModel", "model: 'region@1'").status, IsOk());
  AddWorker();

  EXPECT_EQ(Finished(job.id()).message(),
            "shared.region@1, which the job starts from, has been deleted");
}

TEST_P(SqliteSharedModelsTest, AStudyTheBuiltInAndOnesOwnModelAreStartsToo) {
  AddWorker();
  const std::string study = "study { candidates { learner: 'linear' } } ";

  EXPECT_EQ(Finished(Queue(study + "start_from: 'shared.region'").id()).version(), 1);
  EXPECT_NEAR(LitersPerHour("north.own@1"), 30, 1.5);
  EXPECT_EQ(Finished(Queue("start_from: 'fuel'").id()).version(), 2);
  EXPECT_EQ(Finished(Queue("start_from: 'own'").id()).version(), 3);
  EXPECT_THAT(Raw(north_, "ModelService.GetModel", "model: 'own@3'").bytes,
              HasSubstr("north.own@1 was itself trained on 4 of these 4 rows"));
}

TEST_P(SqliteSharedModelsTest, AStartThatCannotServeIsRefusedAtOnce) {
  ImportFuel(south_, "m", FuelFile(10));
  ImportFuel(shared_, "kernel",
             FuelFile(10, {.task = "fuel", .learner = {"gp"}, .from_scratch = true}));
  ASSERT_THAT(server_->registry().Add(
                  {"shared.mounted", 1, Source::kMounted, Model::Load(BuiltinFileOf("fuel"))}),
              IsOk());

  EXPECT_THAT(Create("start_from: 'south.m'").status, StatusIs(StatusCode::kNotFound, _));
  EXPECT_THAT(Create("start_from: 'shared.region@7'").status, StatusIs(StatusCode::kNotFound, _));
  EXPECT_THAT(Create("start_from: 'traction'").status, IsRefused("predicts traction, not fuel"));
  EXPECT_THAT(Create("start_from: 'fuel-asabe'").status, IsRefused("no other model can correct"));
  EXPECT_THAT(Create("start_from: 'shared.kernel'").status,
              StatusIs(StatusCode::kPermissionDenied, HasSubstr("keeps training rows")));
  EXPECT_THAT(Create("start_from: 'shared.mounted'").status,
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("Import it")));
}

INSTANTIATE_TEST_SUITE_P(Stores, SharedModelsTest, kBothStores, StoreKind);
INSTANTIATE_TEST_SUITE_P(Stores, SqliteSharedModelsTest, testing::Values("sqlite"), StoreKind);

}  // namespace
}  // namespace furrow
