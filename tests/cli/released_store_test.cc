#include "tests/support/program/replica.h"

namespace furrow {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// The store that a release wrote, which tests/store/stored/README.md describes.
class ReleasedStoreTest : public testing::TestWithParam<std::tuple<const char*, const char*>> {
 protected:
  ReleasedStoreTest() {
    if (kind_ == "postgres") {
      place_.postgres().Restore(Contents(folder_ / "store.sql"));
    } else {
      std::filesystem::copy_file(folder_ / "store.db", place_.location());
    }
  }

  Outcome Run(const std::vector<std::string>& arguments) const {
    return Program(arguments, {"FURROW_STORE=" + place_.location()}).Wait();
  }

  double Liters(const std::string& ref) const {
    return std::stod(Run({"predict", "fuel", "--model", ref, "--set", "total_time_s=3600"})
                         .Column("fuel_l")
                         .at(0));
  }

  const std::string kind_ = std::get<0>(GetParam());
  const std::filesystem::path folder_ = SourcePath("tests/store/stored") / std::get<1>(GetParam());
  StorePlace place_{kind_};
};

INSTANTIATE_TEST_SUITE_P(Both, ReleasedStoreTest,
                         testing::Combine(kBothStores, testing::Values("1", "2", "3", "4", "5")),
                         [](const auto& named) {
                           return std::string(std::get<0>(named.param)) + std::get<1>(named.param);
                         });

TEST_P(ReleasedStoreTest, ItsVersionsAliasesAndRecordAreWhole) {
  EXPECT_NEAR(Liters("north"), 12.241212, 1e-4);
  EXPECT_NEAR(Liters("north@canary"), 12.00375, 1e-4);
  EXPECT_THAT(Run({"models", "show", "north"}).out, HasSubstr("serving"));
  EXPECT_THAT(Run({"models", "history"}).Column("action"),
              ElementsAre("delete", "import", "promote", "promote", "train", "promote", "train"));
  EXPECT_THAT(Run({"models", "rollback", "north"}).out, HasSubstr("is version 1, and was 2"));
}

TEST_P(ReleasedStoreTest, ItsReportsAreWholeAndAVersionWithoutOneCanBeDeleted) {
  const Outcome report = Run({"models", "report", "north"});
  if (folder_.filename() < "3") {
    EXPECT_THAT(report.err, HasSubstr("north@2 has no report"));
  } else {
    EXPECT_THAT(report.out, HasSubstr("held-out errors (12 rows"));
  }
  const Outcome rolled_back = Run({"models", "rollback", "north"});
  const Outcome deleted = Run({"models", "delete", "north@2"});
  EXPECT_EQ(deleted.exit_code, 0) << rolled_back.err << deleted.err;
}

TEST_P(ReleasedStoreTest, ItsRowsAreWholeAndAreKnownByTheirKeys) {
  const std::string jobs = folder_ / "jobs.csv";
  EXPECT_EQ(Run({"datasets", "export", "jobs"}).out, Contents(jobs));
  EXPECT_THAT(Run({"datasets", "upload", "jobs", jobs, "--request-id", "new"}).out,
              HasSubstr("0 added"));
  EXPECT_THAT(Run({"datasets", "upload", "days", folder_ / "days.csv", "--request-id", "new"}).out,
              HasSubstr("0 added"));
  EXPECT_THAT(Run({"datasets", "upload", "plain", folder_ / "plain.csv"}).out,
              HasSubstr("0 added"));
}

TEST_P(ReleasedStoreTest, ItsUploadsAndLaterOnesCountTowardAStorageLimit) {
  ASSERT_EQ(
      Run({"datasets", "upload", "jobs", folder_ / "jobs.csv", "--request-id", "new"}).exit_code,
      0);

  EXPECT_EQ(CountRows(*place_.Open(), "furrow_datasets WHERE name = 'jobs' AND upload_count = 3"),
            1);
  EXPECT_EQ(CountRows(*place_.Open(), "furrow_datasets WHERE upload_count = 1"), 2);
}

TEST_P(ReleasedStoreTest, ItsJobsAreWholeAndTheQueuedOneRuns) {
  const Outcome jobs = Run({"jobs", "list"});
  ASSERT_THAT(jobs.Column("state"),
              ElementsAre("queued", "cancelled", "failed", "succeeded", "succeeded"));
  EXPECT_EQ(std::ranges::count(Run({"jobs", "export", jobs.Column("id").back()}).out, '\n'), 1 + 6);

  const v1::Job job = Replica(place_.location()).Finish(jobs.Column("id").front());
  EXPECT_EQ(job.version(), 4);
  EXPECT_THAT(job.message(), AllOf(HasSubstr("version 2"), HasSubstr("on the same 12")));
}

class ReleasedFleetTest : public ReleasedStoreTest {};

INSTANTIATE_TEST_SUITE_P(Both, ReleasedFleetTest,
                         testing::Combine(kBothStores, testing::Values("5-fleet")),
                         [](const auto& named) { return std::get<0>(named.param); });

TEST_P(ReleasedFleetTest, ItsJobsAndEventsAreWholeAndItsWaitingSamplesBecomeJobs) {
  EXPECT_THAT(Run({"fleet", "fields", "farm"}).Column("field_id"), ElementsAre("north", "pond"));
  EXPECT_THAT(Run({"fleet", "jobs", "farm", "--wait"}).Column("revision"),
              AllOf(testing::SizeIs(13), testing::Each("1")));

  const Outcome report = Run({"fleet", "report", "farm", "--by", "machine"});
  EXPECT_THAT(report.Column("machine_id"), ElementsAre("blue", "green", "red"));
  EXPECT_THAT(report.Column("fuel_l"), ElementsAre("19.48", "23.8", "19.48"));
  EXPECT_THAT(Run({"fleet", "events", "farm"}).Column("type"), testing::SizeIs(13));
}

// The fleet keeps its samples until 2037.
TEST_P(ReleasedFleetTest, ItsJobsAreFoundAgainFromItsStoredSamples) {
  const ScratchFolder folder;
  Run({"fleet", "machines", "farm", folder.Write("wider.csv", "machine_id,width_m\nred,6\n")});
  Run({"fleet", "jobs", "farm", "--wait"});

  EXPECT_THAT(Run({"fleet", "report", "farm", "--by", "machine"}).Column("area_ha"),
              ElementsAre("", "1.368", "2.88"));
}

TEST_P(ReleasedFleetTest, ItsRemovalRetrainingAndRolloutAreWhole) {
  EXPECT_THAT(Run({"datasets", "list"}).Column("rows"), ElementsAre("7", "23"));
  EXPECT_THAT(Run({"datasets", "export", "jobs"}).Column("id"), testing::SizeIs(23));
  EXPECT_THAT(Run({"models", "retrain", "tractors"}).out,
              AllOf(HasSubstr("every_rows    500"), HasSubstr("changed_rows  1")));
  EXPECT_THAT(Run({"models", "rollout", "tractors"}).out, HasSubstr("tractors@2 shadows"));
}

}  // namespace
}  // namespace furrow
