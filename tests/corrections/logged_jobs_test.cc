#include "absl/strings/str_replace.h"
#include "corrections_fixture.h"
#include "tests/support/telemetry/log_client.h"

namespace furrow {
namespace {

auto WarnsOf(const std::string& text) {
  return testing::Contains(testing::Property(&v1::Problem::message, testing::HasSubstr(text)));
}

v1::JobSummary Deliver(Server& server, const std::string& terms, const Samples& log) {
  return Must(
      LogClient(server.InProcessChannel())
          .Run("machine_id: 't7' job_id: 'north' rated_power_kw: 140 width_m: 3 " + terms, log));
}

// An export of one job, with another rated power.
std::string Rerated(const std::string& csv) {
  return absl::StrReplaceAll(csv, {{",140,", ",150,"}});
}

TEST_P(CorrectionsTest, ALogDeliveredAgainLeavesItsCorrectedOrRemovedRowAlone) {
  const Samples log = OneField();
  Deliver(*server_, "dataset: 'jobs'", log);
  const std::string correction = Must(jobs_.Replace(Rerated(jobs_.Export()))).upload();
  const std::string corrected = jobs_.Export();

  // The same log, and one that has since been cut shorter.
  const Samples shorter(log.begin(), log.end() - 50);
  for (const Samples& again : {log, shorter}) {
    const v1::JobSummary summary = Deliver(*server_, "dataset: 'jobs'", again);
    EXPECT_EQ(summary.stored(), "already_there");
    EXPECT_THAT(summary.warnings(), WarnsOf("corrected row"));
  }
  EXPECT_EQ(jobs_.Export(), corrected);

  Must(jobs_.Undo(correction));
  EXPECT_THAT(Deliver(*server_, "dataset: 'jobs'", log).warnings(),
              testing::Not(WarnsOf("corrected row")));
  Must(jobs_.Undo(jobs_.Uploads().uploads(1).id()));
  for (const Samples& again : {log, shorter}) {
    const v1::JobSummary summary = Deliver(*server_, "dataset: 'jobs'", again);
    EXPECT_EQ(summary.stored(), "left_out");
    EXPECT_THAT(summary.warnings(), WarnsOf("was removed"));
  }
  EXPECT_EQ(Must(jobs_.Page()).rows_size(), 0);
}

TEST_P(SqliteCorrectionsTest, ALogWithoutDatesStaysOutToo) {
  const Samples log = OneField(/*start_ms=*/0);
  ASSERT_EQ(Deliver(*server_, "dataset: 'jobs'", log).stored(), "added");
  Must(jobs_.RemoveFile("job_id\nnorth\n"));

  EXPECT_EQ(Deliver(*server_, "dataset: 'jobs'", log).stored(), "left_out");
  EXPECT_EQ(Must(jobs_.Page()).rows_size(), 0);
}

TEST_P(SqliteCorrectionsTest, PassesThatWereRemovedStayOut) {
  const Samples log = WithSlip(Machine().Field(20).Log(), 18, 30, 1);
  const size_t passes = Deliver(*server_, "traction_dataset: 'slip'", log).traction_rows();
  DatasetClient slip(*server_, "slip");
  Must(slip.Remove("row_numbers: [1, 2]"));

  const v1::JobSummary again = Deliver(*server_, "traction_dataset: 'slip'", log);
  EXPECT_EQ(again.traction_rows(), passes - 2);
  EXPECT_THAT(again.warnings(), WarnsOf("were removed"));
  EXPECT_EQ(Must(slip.RemoveFile(slip.Export())).rows_removed(), passes - 2);
  EXPECT_EQ(Deliver(*server_, "traction_dataset: 'slip'", log).traction_rows(), 0);
}

TEST_P(CorrectionsTest, AFleetsRevisionKeepsWhatAUserMadeOfItsRows) {
  Describe("machine_id: 't1' rated_power_kw: 140");
  const Samples log = WithSlip(Machine().Field(20).Log(), 12, 25, 1);
  Send(log);
  const size_t passes = Settle().at(0).summary().traction_rows();
  DatasetClient fuel(*server_, "farm-fuel");
  DatasetClient traction(*server_, "farm-traction");
  Must(fuel.Replace(Rerated(fuel.Export())));
  Must(traction.Remove("row_numbers: 1"));
  const std::string corrected = fuel.Export() + traction.Export();

  Send(log);
  Describe("machine_id: 't1' rated_power_kw: 120");
  const v1::FieldJob job = Settle().at(0);

  EXPECT_EQ(job.revision(), 2);
  EXPECT_THAT(job.summary().warnings(), WarnsOf("corrected row"));
  EXPECT_EQ(job.summary().traction_rows(), passes - 1);
  EXPECT_EQ(fuel.Export() + traction.Export(), corrected);
}

TEST_P(CorrectionsTest, AJobJoinedOfARemovedOneStaysOutAndOthersGoIn) {
  const Samples log = Machine(5000).Field(50).Log();
  Samples early = log;
  std::erase_if(early, [](const logs::Sample& sample) {
    return sample.time_ms >= kMorningMs + 30 * kMinuteMs && sample.time_ms < kMorningMs + kHourMs;
  });
  Send(early);
  Settle();
  Must(DatasetClient(*server_, "farm-fuel").Remove("row_numbers: 1"));

  Send(log);
  Send(OneField(kMorningMs + kWholeDayMs));
  Settle();

  const v1::JobSummary joined = List().at(0).summary();
  EXPECT_EQ(joined.stored(), "left_out");
  EXPECT_THAT(joined.warnings(), WarnsOf("was removed"));
  const Table rows = Rows();
  EXPECT_THAT(rows.Get<std::string>("id"), testing::Contains(List().back().job_id() + ".1"));
  EXPECT_THAT(rows.Get<std::string>("id"),
              testing::Not(testing::Contains(testing::StartsWith(joined.job_id()))));
}

}  // namespace
}  // namespace furrow
