// Every row here is simulated.

#include "engine/data/text.h"
#include "engine/stats/random.h"
#include "furrow/v1/retraining.pb.h"
#include "tests/support/program/replica.h"
#include "tests/support/telemetry/log_client.h"

namespace furrow {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

// Rows of y = 3 a + 2 b and noise, with b up to `most_b`.
std::string SlopeCsv(int seed, int rows, double most_b) {
  Random random(seed);
  std::string csv = "a,b,y\n";
  for (int row = 0; row < rows; ++row) {
    const double a = random.Uniform(0, 10);
    const double b = random.Uniform(0, most_b);
    csv += Format("%.4f,%.4f,%.4f\n", a, b, 3 * a + 2 * b + random.Uniform(-1, 1));
  }
  return csv;
}

// The calls go to a replica with no worker, so another has to notice what is due.
class RetrainingTest : public testing::TestWithParam<const char*> {
 protected:
  RetrainingTest() { Must(front_.Upload("plane", SlopeCsv(1, 20, /*most_b=*/0.01))); }

  absl::StatusOr<v1::Retraining> Set(const std::string& more) const {
    return front_.Call(&TrainingStub::SetRetraining, "name: 'm' " + more);
  }

  v1::Retraining Now() const {
    return Must(front_.Call(&TrainingStub::GetRetraining, "name: 'm'"));
  }

  v1::Job NextJob() {
    Await("a follower's job", [&] { return Now().last_job() != last_job_; });
    last_job_ = Now().last_job();
    return front_.Finish(last_job_);
  }

  void TrainAndFollow(int every_rows) const {
    ASSERT_EQ(front_.Train("m", kQuickSpec).version(), 1);
    Must(Set(Format("dataset: 'plane' every_rows: %d", every_rows)));
  }

  void RemoveRows(const std::string& which) const {
    Must(front_.Call(&TrainingStub::RemoveRows, "dataset: 'plane' " + which));
  }

  StorePlace place_{GetParam()};
  Replica front_{place_.location(), {"--workers", "0"}};
  Replica back_{place_.location()};
  std::string last_job_;
};

using SqliteRetrainingTest = RetrainingTest;

TEST_P(RetrainingTest, NewRowsMakeAVersionThatServesOnlyIfItIsBetter) {
  TrainAndFollow(30);
  EXPECT_EQ(Now().spec().learner(), "linear");
  Must(front_.Upload("plane", SlopeCsv(2, 29, /*most_b=*/10)));
  EXPECT_EQ(Now().changed_rows(), 29);
  EXPECT_EQ(Now().last_job(), "");

  Must(front_.Upload("plane", SlopeCsv(3, 40, /*most_b=*/10)));
  const v1::Job better = NextJob();
  Must(front_.Upload("plane", SlopeCsv(4, 30, /*most_b=*/10)));
  const v1::Job level = NextJob();

  EXPECT_TRUE(better.promoted()) << better.message();
  EXPECT_EQ(level.version(), 3);
  EXPECT_FALSE(level.promoted()) << level.message();
  EXPECT_EQ(Must(back_.Call(&ModelStub::GetModel, "model: 'm'")).version(), 2);
}

TEST_P(RetrainingTest, TheSameRowsMakeNoVersionHoweverTheyCameBack) {
  TrainAndFollow(10);
  Must(front_.Upload("plane", SlopeCsv(1, 20, /*most_b=*/0.01)));
  EXPECT_EQ(Now().changed_rows(), 0);

  Must(front_.Upload("plane", SlopeCsv(2, 5, /*most_b=*/10)));
  RemoveRows(
      Format("upload: '%s'",
             Must(front_.Call(&TrainingStub::ListUploads, "dataset: 'plane'")).uploads(0).id()));
  const v1::Job undone = NextJob();
  Must(front_.Call(&TrainingStub::DeleteDataset, "dataset: 'plane'"));
  Must(front_.Upload("plane", SlopeCsv(1, 20, /*most_b=*/0.01)));

  for (const v1::Job& job : {undone, NextJob()}) {
    EXPECT_EQ(job.state(), "cancelled");
    EXPECT_EQ(job.message(), "the rows are those that version 1 was trained on");
  }
  EXPECT_EQ(CountRows(*place_.Open(), "furrow_versions"), 1);
}

TEST_P(SqliteRetrainingTest, RemovedRowsCount) {
  TrainAndFollow(2);
  RemoveRows("row_numbers: [3, 4]");
  const v1::Job job = NextJob();

  EXPECT_EQ(job.dataset_rows(), 18);
  EXPECT_EQ(job.version(), 2);
}

TEST_P(SqliteRetrainingTest, LoggedJobsCountAndARepeatedOneDoesNot) {
  const auto log = [&](const std::string& job, int passes) {
    Must(LogClient(ChannelTo(front_.address()))
             .Run(Format("dataset: 'logs' machine_id: 'a' job_id: '%s' rated_power_kw: 99", job),
                  Machine().Field(passes).Log()));
  };
  log("one", 4);
  Must(Set("dataset: 'logs' every_rows: 3"));
  log("two", 5);
  log("two", 5);
  EXPECT_EQ(Now().changed_rows(), 2);
  log("three", 6);

  EXPECT_EQ(NextJob().version(), 1);
}

TEST_P(SqliteRetrainingTest, AFollowersStudyRunsToItsEnd) {
  Must(
      Set("dataset: 'plane' every_rows: 1 "
          "spec { targets: 'y' study { candidates { learner: 'linear' } } }"));

  EXPECT_EQ(NextJob().version(), 1);
}

TEST_P(SqliteRetrainingTest, TheHistoryHasItsStartAndItsEnd) {
  TrainAndFollow(30);
  Must(front_.Call(&TrainingStub::StopRetraining, "name: 'm'"));
  const auto history = Must(front_.Call(&ModelStub::ListChanges, "name: 'm'"));

  EXPECT_EQ(history.changes(0).action(), "unfollow");
  EXPECT_EQ(history.changes(1).action() + ": " + history.changes(1).note(),
            "follow: every 30 changed rows of plane");
  EXPECT_THAT(front_.Call(&TrainingStub::GetRetraining, "name: 'm'"),
              StatusIs(StatusCode::kNotFound, "model m follows no dataset"));
  EXPECT_THAT(front_.Call(&TrainingStub::StopRetraining, "name: 'm'"),
              StatusIs(StatusCode::kNotFound, "model m follows no dataset"));
}

TEST_P(SqliteRetrainingTest, WhatCouldNeverRunIsRefusedAtOnce) {
  EXPECT_THAT(Set("dataset: 'plane'"), IsRefused("every_rows is 0"));
  EXPECT_THAT(Set("dataset: 'plane' every_rows: 18446744073709551615"), IsRefused("every_rows"));
  EXPECT_THAT(Set("dataset: 'none' every_rows: 1"),
              StatusIs(StatusCode::kNotFound, "there is no dataset none"));
  EXPECT_THAT(Set("dataset: 'plane' every_rows: 1"), IsRefused("name the column to predict"));
  EXPECT_THAT(Set("dataset: 'plane' every_rows: 1 spec { start_from: 'm' }"),
              IsRefused("cannot start from its own alias"));
  front_.Train("m", kQuickSpec);
  Must(front_.Upload("jobs", "total_time_s,fuel_l\n3600,9\n", "fuel"));
  EXPECT_THAT(Set("dataset: 'jobs' every_rows: 1 spec {}"),
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("predicts table, not fuel")));
}

INSTANTIATE_TEST_SUITE_P(Stores, RetrainingTest, kBothStores, StoreKind);
INSTANTIATE_TEST_SUITE_P(Stores, SqliteRetrainingTest, testing::Values("sqlite"), StoreKind);

}  // namespace
}  // namespace furrow
