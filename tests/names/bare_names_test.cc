#include "server/service/gate/bare_names.h"

#include <set>

#include "furrow/v1/fleet_service.pb.h"
#include "furrow/v1/prediction_service.pb.h"
#include "inference/inference.pb.h"
#include "owned_service.h"
#include "tests/support/program/tool.h"

namespace furrow {
namespace {

using absl::StatusCode;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using testing::HasSubstr;

using BareNamesTest = OwnedServiceTest;

bool SoundsLikeAName(const FieldDescriptor& field) {
  return std::ranges::any_of(
      std::array{"model", "name", "dataset", "fleet", "start_from"},
      [&](const char* word) { return field.name().find(word) != std::string::npos; });
}

// Sets every text to "x", at every depth, and lists the paths of those that then hold `value`.
void WalkTexts(Message& message, bool fill, const std::string& value, std::set<std::string>& found,
               std::set<std::string>& named) {
  const auto& reflection = *message.GetReflection();
  const auto& type = *message.GetDescriptor();
  if (type.full_name().starts_with("google.")) return;
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor* field = type.field(i);
    if (field->is_map()) continue;
    if (field->message_type() != nullptr) {
      if (fill && field->is_repeated()) reflection.AddMessage(&message, field);
      WalkTexts(field->is_repeated() ? *reflection.MutableRepeatedMessage(&message, field, 0)
                                     : *reflection.MutableMessage(&message, field),
                fill, value, found, named);
    }
    if (field->type() != FieldDescriptor::TYPE_STRING) continue;
    const std::string path = type.name() + "." + field->name();
    if (SoundsLikeAName(*field)) named.insert(path);
    // Setting one of a oneof would clear its name.
    if (field->is_repeated() || (field->real_containing_oneof() && !SoundsLikeAName(*field)))
      continue;
    if (fill) reflection.SetString(&message, field, "x");
    if (reflection.GetString(message, field) == value) found.insert(path);
  }
}

// A new field that sounds like a name fails this, until the gate qualifies it or it is listed here.
TEST_P(BareNamesTest, EveryNameInEveryRequestIsQualifiedAndNothingElse) {
  std::set<std::string> expected;
  std::set<std::string> qualified;
  for (const Method& method : server_->gate().methods()) {
    const std::unique_ptr<Message> request(google::protobuf::MessageFactory::generated_factory()
                                               ->GetPrototype(method.descriptor->input_type())
                                               ->New());
    WalkTexts(*request, /*fill=*/true, "north.x", qualified, expected);
    QualifyNames(server_->registry(), "north", *request);
    WalkTexts(*request, /*fill=*/false, "north.x", qualified, expected);
  }
  for (const char* other :
       {"Candidate.name", "InferInputTensor.name", "InferRequestedOutputTensor.name",
        "InputFile.name", "ModelInferRequest.model_version", "PackedColumn.name",
        "TableColumn.name", "UploadFile.name"})
    EXPECT_EQ(expected.erase(other), 1) << other;

  EXPECT_GT(qualified.size(), 50);
  EXPECT_EQ(qualified, expected);
}

TEST_P(BareNamesTest, EachOwnerGetsItsOwnModelAndTheReplyNamesItInFull) {
  EXPECT_EQ(ImportFuel(north_, "jobs", FuelFile(10)).name(), "north.jobs");
  ImportFuel(south_, "jobs", FuelFile(20));
  ImportFuel(operator_, "jobs", FuelFile(30));
  const auto answering = [&](const std::string& secret, const std::string& ref) {
    return Get<v1::PredictFuelResponse>(
               secret, "PredictionService.PredictFuel",
               Format("model: '%s' rows { rated_power_kw: 100 total_time_s: 3600 }", ref))
        .model()
        .name();
  };

  for (const char* ref : {"jobs", "jobs@1", "jobs@default"}) {
    EXPECT_EQ(answering(north_, ref), "north.jobs");
    EXPECT_EQ(answering(south_, ref), "south.jobs");
    EXPECT_EQ(answering(operator_, ref), "jobs");
  }
  EXPECT_EQ(answering(north_, ""), "fuel");
  EXPECT_EQ(Get<inference::ModelMetadataResponse>(
                north_, "inference.GRPCInferenceService.ModelMetadata", "name: 'jobs'")
                .name(),
            "north.jobs");
  EXPECT_THAT(Raw(north_, "inference.GRPCInferenceService.ModelInfer", "model_name: 'none'").status,
              StatusIs(StatusCode::kNotFound, HasSubstr("there is no model north.none")));
}

TEST_P(BareNamesTest, ABuiltInsNameIsTheBuiltInOnlyAsAModel) {
  ImportFuel(north_, "north.fuel", FuelFile(10));

  EXPECT_EQ(Get<v1::Model>(north_, "ModelService.GetModel", "model: 'fuel'").source(), "built-in");
  EXPECT_EQ(UploadJobs(north_, "fuel", JobsCsv("a", 10)).name(), "north.fuel");
  EXPECT_EQ(Get<v1::Fleet>(north_, "FleetService.UpdateFleet", "fleet: 'fuel'").name(),
            "north.fuel");
  EXPECT_THAT(Raw(north_, "TrainingService.CreateJob", "model: 'fuel' dataset: 'fuel'").status,
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("kept for a built-in")));
  EXPECT_THAT(Raw(north_, "ModelService.GetModel", "model: 'tracton'").status,
              StatusIs(StatusCode::kNotFound, HasSubstr("north.tracton; did you mean traction?")));
}

TEST_P(BareNamesTest, ABadNameIsQuotedAsItWasSent) {
  EXPECT_THAT(Raw(north_, "TrainingService.GetDataset", "dataset: 'Jobs'").status,
              IsRefused("\"Jobs\" is not a dataset name"));
  EXPECT_THAT(Raw(north_, "ModelService.GetModel", "model: '@1'").status, IsRefused("\"\" is not"));
}

TEST_P(BareNamesTest, ARetryIsTheSameJobUnderEitherName) {
  UploadJobs(north_, "jobs", JobsCsv("a", 10));
  const auto create = [&](const std::string& names) {
    return Get<v1::Job>(north_, "TrainingService.CreateJob", names + " request_id: 'one'");
  };
  const v1::Job job = create("model: 'm' dataset: 'jobs'");

  EXPECT_EQ(job.model() + " " + job.dataset(), "north.m north.jobs");
  EXPECT_EQ(create("model: 'north.m' dataset: 'north.jobs'").id(), job.id());
}

TEST_P(BareNamesTest, HandlersThatParseTheirOwnBytesQualifyToo) {
  ImportFuel(north_, "jobs", FuelFile(10));
  UploadJobs(north_, "taken", JobsCsv("a", 10));
  const std::string machine = "machine_id: 'a' job_id: 'b' rated_power_kw: 99";

  EXPECT_EQ(Get<v1::StreamLogResponse>(north_, "TelemetryService.StreamLog",
                                       "open { model: 'jobs' dataset: 'logs' " + machine + " }")
                .summary()
                .model()
                .name(),
            "north.jobs");
  EXPECT_THAT(
      Raw(north_, "TelemetryService.StreamLog", "open { traction_dataset: 'taken' " + machine + "}")
          .status.ToString(),
      HasSubstr("dataset north.taken is for fuel"));
  // With settings for files, a batch is parsed whole.
  for (const std::string& fleet :
       {std::string("fleet: 'quick'"), std::string("fleet: 'whole' read {}")}) {
    EXPECT_THAT(Raw(north_, "FleetService.IngestSamples",
                    fleet + " samples { machine_id: 'a' time { seconds: 1714550400 } }")
                    .status,
                IsOk());
  }
  const auto listed = Get<v1::ListFleetsResponse>(operator_, "FleetService.ListFleets", "");
  ASSERT_EQ(listed.fleets_size(), 2);
  EXPECT_EQ(listed.fleets(0).name() + " " + listed.fleets(1).name(), "north.quick north.whole");
}

TEST_P(BareNamesTest, AFleetsModelIsItsOwnersWhoeverSetsIt) {
  ImportFuel(north_, "jobs", FuelFile(10));

  EXPECT_EQ(
      Get<v1::Fleet>(operator_, "FleetService.UpdateFleet", "fleet: 'north.farm' model: 'jobs@1'")
          .model(),
      "north.jobs@1");
}

TEST_P(BareNamesTest, HttpQualifiesFilesAndTensorsAlike) {
  ImportFuel(north_, "jobs", FuelFile(10));
  const auto post = [&](const std::string& path, const std::string& type, const std::string& body) {
    return Tool({"curl", "-s", "--noproxy", "*", "-H", "authorization: Bearer " + north_, "-H",
                 "content-type: " + type, "--data-binary", body,
                 "http://" + server_->options().http->ToString() + path})
        .Wait()
        .out;
  };

  EXPECT_THAT(
      post("/v1/predict/fuel?model=jobs", "text/csv", "rated_power_kw,total_time_s\n100,3600\n"),
      HasSubstr(R"("north.jobs")"));
  EXPECT_THAT(post("/v2/models/jobs/infer", "application/json", R"({"inputs": [
                  {"name": "rated_power_kw", "datatype": "FP64", "shape": [1], "data": [100]},
                  {"name": "total_time_s", "datatype": "FP64", "shape": [1], "data": [3600]}]})"),
              HasSubstr(R"("north.jobs")"));
}

// No statement of the store has a part in this.
INSTANTIATE_TEST_SUITE_P(Stores, BareNamesTest, testing::Values("sqlite"), StoreKind);

}  // namespace
}  // namespace furrow
