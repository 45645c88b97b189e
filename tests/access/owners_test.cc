#include "engine/logs/token/job_stream.h"
#include "guarded_service.h"

namespace furrow {
namespace {

using absl::StatusCode;
using testing::_;
using testing::HasSubstr;
using testing::Not;

constexpr char kCreateJob[] = "furrow.v1.TrainingService.CreateJob";

// With no workers, jobs stay queued.
class OwnersTest : public testing::TestWithParam<const char*>, public GuardedService {
 protected:
  OwnersTest() : GuardedService(GetParam(), {"--workers", "0", "--max-queued-jobs", "2"}) {
    for (const char* name : {"north.d", "nor.d", "plain"})
      Must(replica_.Upload(name, PlaneCsv(60)));
  }

  absl::StatusOr<std::string> Queue(const std::string& secret, const std::string& model,
                                    const std::string& dataset, const std::string& id = "") const {
    const RawReply reply = CallRaw(As(secret), kCreateJob,
                                   Format("model: '%s' dataset: '%s' request_id: '%s' spec { %s }",
                                          model, dataset, id, kQuickSpec));
    RETURN_IF_ERROR(reply.status);
    v1::Job job;
    job.ParseFromString(reply.bytes);
    return job.id();
  }

  Outcome UploadRows(const std::string& secret, const std::string& dataset, int rows) const {
    const std::string file = files_.Write("rows.csv", PlaneCsv(rows, /*offset=*/rows));
    return Command(secret, {"datasets", "upload", dataset, file, "--task", "table"});
  }

  ScratchFolder files_;
};

TEST_P(OwnersTest, BuiltInsAreReadableAndNamesWithoutAnOwnerAreNot) {
  EXPECT_EQ(Command(north_, {"predict", "fuel", Example("fuel.csv")}).exit_code, 0);
  EXPECT_THAT(Command(north_, {"models", "list"}).out, HasSubstr("soil-temperature"));
  EXPECT_THAT(Command(north_, {"datasets", "list"}).Column("name"),
              testing::ElementsAre("north.d"));
  EXPECT_THAT(Queue(north_, "fuel", "north.d"), StatusIs(StatusCode::kFailedPrecondition, _));
  EXPECT_THAT(Queue(north_, "mine", "d"), IsOk());
  EXPECT_THAT(Queue(north_, "north.m", "plain"),
              StatusIs(StatusCode::kNotFound, "there is no dataset north.plain"));
  EXPECT_THAT(Queue(north_, "north.m", "nor.d"), StatusIs(StatusCode::kNotFound, _));
}

TEST_P(OwnersTest, AJobOfTwoOwnersNamesIsNeithers) {
  const std::string id = Must(Queue(operator_, "north.m", "nor.d"));

  for (const std::string& secret : {north_, nor_}) {
    EXPECT_THAT(Command(secret, {"jobs", "list"}).out, Not(HasSubstr(id)));
    EXPECT_THAT(
        CallRaw(As(secret), "furrow.v1.TrainingService.ExportDataset", "job: '" + id + "'").status,
        StatusIs(StatusCode::kNotFound, _));
  }
}

TEST_P(OwnersTest, EachOwnerHasItsOwnRequestIds) {
  const std::string first = Must(Queue(north_, "north.m", "north.d", "one"));

  EXPECT_NE(Must(Queue(nor_, "nor.m", "nor.d", "one")), first);
  EXPECT_EQ(Must(Queue(north_, "north.m", "north.d", "one")), first);
}

TEST_P(OwnersTest, OneOwnersFullQueueHoldsUpNoOther) {
  const std::string first = Must(Queue(north_, "north.a", "north.d", "one"));
  Must(Queue(north_, "north.b", "north.d"));

  EXPECT_THAT(Queue(north_, "north.c", "north.d"), StatusIs(StatusCode::kResourceExhausted, _));
  EXPECT_EQ(Must(Queue(north_, "north.a", "north.d", "one")), first);
  EXPECT_THAT(Queue(nor_, "nor.m", "nor.d"), IsOk());
  EXPECT_EQ(Command(north_, {"jobs", "cancel", first}).exit_code, 0);
  EXPECT_THAT(Queue(north_, "north.c", "north.d"), IsOk());
}

TEST_P(OwnersTest, AResumeTokenServesOnlyItsOwner) {
  const std::string token = Must(LogClient(As(north_)).Open("rated_power_kw: 99")).resume_token();
  const logs::JobFacts facts{.machine_id = "a", .job_id = "b", .rated_power_kw = 99};
  const std::string forged = logs::JobStream(facts, {"fuel", 1, "north.fleet", 99, "nor"}).Token();

  EXPECT_THAT(LogClient(As(north_)).Open("", token), IsOk());
  EXPECT_THAT(LogClient(As(nor_)).Open("", token), StatusIs(StatusCode::kNotFound, _));
  EXPECT_THAT(LogClient(As(nor_)).Open("", forged), StatusIs(StatusCode::kNotFound, _));
}

TEST_P(OwnersTest, AWritePastTheAllowanceStoresNothingAndDeletingMakesRoom) {
  const std::string small = AddToken("small", "admin", "north", {"--max-stored-mib", "1"});
  ASSERT_EQ(UploadRows(nor_, "nor.large", 100000).exit_code, 0);
  ASSERT_EQ(UploadRows(small, "north.first", 30000).exit_code, 0);

  EXPECT_THAT(UploadRows(small, "north.second", 30000).err, HasSubstr("the token allows 1"));
  EXPECT_THAT(Command(small, {"datasets", "list"}).out, Not(HasSubstr("north.second")));
  Must(replica_.Call(&TrainingStub::DeleteDataset, "dataset: 'north.first'"));
  EXPECT_EQ(UploadRows(small, "north.second", 30000).exit_code, 0);
}

TEST_P(OwnersTest, TheAllowanceCoversEveryWayToStore) {
  const std::string none = AddToken("none", "admin", "north", {"--max-stored-mib", "0"});
  const std::string file = files_.path() / "m.furrow";
  ASSERT_EQ(RunFurrow({"train", "fuel", Example("fuel-jobs.csv"), "--output", file}).exit_code, 0);
  const std::string opening =
      "dataset: 'north.fleet' machine_id: 'a' job_id: 'b' rated_power_kw: 99";

  EXPECT_THAT(Command(none, {"models", "import", file, "--name", "north.m"}).err,
              HasSubstr("the token allows 0"));
  EXPECT_THAT(Queue(none, "north.m", "north.d"), StatusIs(StatusCode::kResourceExhausted, _));
  EXPECT_THAT(LogClient(As(none)).Run(opening, Machine().Field(4).Log()),
              StatusIs(StatusCode::kResourceExhausted, _));
}

INSTANTIATE_TEST_SUITE_P(Stores, OwnersTest, kBothStores, StoreKind);

}  // namespace
}  // namespace furrow
