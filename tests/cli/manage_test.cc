#include <csignal>

#include "absl/strings/ascii.h"
#include "tests/support/program/replica.h"

namespace furrow {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// The commands that use a store, as a user with no server runs them.
class ManageTest : public testing::Test {
 protected:
  Outcome Run(const std::vector<std::string>& arguments) const {
    return Program(arguments, environment_).Wait();
  }

  std::string Path(const std::string& name) const { return home_.path() / name; }

  ScratchFolder home_;
  std::vector<std::string> environment_ = {"HOME=" + home_.path().string()};
  std::string jobs_ = Example("fuel-jobs.csv");
};

TEST_F(ManageTest, LookingAndPredictingMakeNoStore) {
  for (const char* kind : {"models", "jobs", "datasets"})
    EXPECT_EQ(Run({kind, "list"}).exit_code, 0);
  EXPECT_EQ(Run({"predict", "fuel", jobs_}).exit_code, 0);
  EXPECT_EQ(Run({"train", "fuel", jobs_, "--output", Path("m.furrow")}).exit_code, 0);

  EXPECT_FALSE(std::filesystem::exists(Path(".local")));
  EXPECT_THAT(RunFurrow({"train", "fuel", jobs_, "--name", "mine"}).err, HasSubstr("--store"));
}

TEST_F(ManageTest, TrainsComparesPromotesAndRollsBack) {
  const Outcome first = Run({"train", "fuel", jobs_, "--name", "mine", "--ignore", "operation"});
  EXPECT_THAT(first.out, AllOf(HasSubstr("built-in"), HasSubstr("mine@1 is now serving")))
      << first.err;
  EXPECT_TRUE(std::filesystem::exists(Path(".local/share/furrow/store.db")));
  EXPECT_THAT(Run({"train", "fuel", jobs_, "--name", "mine", "--request-id", "r"}).out,
              AllOf(HasSubstr("better than version 1"), HasSubstr("furrow models promote mine@2")));
  EXPECT_THAT(Run({"datasets", "list"}).Column("rows"), ElementsAre("24"));

  const std::vector<std::string> predict = {"predict", "fuel",     jobs_,  "--model",
                                            "mine",    "--format", "table"};
  EXPECT_THAT(Run({"models", "promote", "mine@2"}).out, HasSubstr("is version 2, and was 1"));
  EXPECT_THAT(Run(predict).out, HasSubstr("Model mine@2"));
  EXPECT_THAT(Run({"models", "delete", "mine@2"}).err, HasSubstr("alias default points at"));
  EXPECT_EQ(Run({"models", "rollback", "mine"}).exit_code, 0);
  EXPECT_THAT(Run(predict).out, HasSubstr("Model mine@1"));
  EXPECT_EQ(Run({"models", "delete", "mine@2"}).exit_code, 0);
  EXPECT_THAT(Run({"models", "history", "mine"}).Column("action"),
              ElementsAre("delete", "rollback", "promote", "train", "promote", "train"));
}

TEST_F(ManageTest, AJobMakesTheSameFileAsTrainingToAFileAndItCanBeImported) {
  ASSERT_EQ(Run({"train", "fuel", jobs_, "--name", "mine"}).exit_code, 0);
  ASSERT_EQ(Run({"train", "fuel", jobs_, "--output", Path("theirs/4.furrow")}).exit_code, 0);
  ASSERT_EQ(Run({"models", "export", "mine", Path("mine.furrow")}).exit_code, 0);

  EXPECT_TRUE(Contents(Path("mine.furrow")) == Contents(Path("theirs/4.furrow")));
  EXPECT_EQ(Run({"models", "import", Path("theirs/4.furrow")}).out, "theirs@1 is now serving\n");
  EXPECT_THAT(Run({"models", "import", Path("mine.furrow")}).out, HasSubstr("mine@2 is stored"));
}

TEST_F(ManageTest, AJobsRowsCanBeExportedAfterItsDatasetHasGrown) {
  const std::string rows = "a,y\n1,2\n2,4.5\n3,6\n4,8\n";
  ASSERT_EQ(
      Run({"datasets", "upload", "d", home_.Write("a.csv", rows), "--task", "table"}).exit_code, 0);
  ASSERT_EQ(Run({"train", "table", "--dataset", "d", "--name", "m", "--target", "y"}).exit_code, 0);
  EXPECT_THAT(Run({"datasets", "upload", "d", home_.Write("b.csv", "y;a;b\r\n9,5;5;1\r\n")}).out,
              HasSubstr("has 5 rows: 1 added"));

  EXPECT_EQ(Run({"jobs", "export", Run({"jobs", "list"}).Column("id").at(0)}).out, rows);
  EXPECT_THAT(Run({"datasets", "export", "d"}).out, testing::EndsWith("4,8,\n5,9.5,1\n"));
  EXPECT_THAT(Run({"datasets", "export", "d", Path("a.csv")}).err, HasSubstr("exists"));
  EXPECT_EQ(Run({"datasets", "export", "none", Path("c.csv")}).exit_code, 1);
  EXPECT_FALSE(std::filesystem::exists(Path("c.csv")));
}

TEST_F(ManageTest, ARefusedJobLeavesNoDataset) {
  EXPECT_THAT(Run({"train", "fuel", jobs_, "--name", "mine", "--learner", "magic"}).err,
              HasSubstr("magic"));
  EXPECT_THAT(Run({"train", "fuel", jobs_, "--name", "mine", "--no-wait"}).err,
              HasSubstr("--server"));

  EXPECT_TRUE(Run({"datasets", "list"}).Column("name").empty());
}

TEST_F(ManageTest, CtrlCCancelsAJobThatRunsInTheCommand) {
  Program train({"train", "table", home_.Write("a.csv", PlaneCsv(60)), "--name", "m", "--target",
                 "y", "--learner", "network", "--option", "steps=10000000"},
                environment_);
  Await("the job to run",
        [&] { return Run({"jobs", "list"}).out.find("running") != std::string::npos; });
  train.Signal(SIGINT);

  EXPECT_THAT(train.Wait().err, HasSubstr("was cancelled by"));
  EXPECT_THAT(Run({"jobs", "list"}).Column("state"), ElementsAre("cancelled"));
}

TEST_F(ManageTest, AJobStartedWithoutWaitingCanBeWatchedAndShown) {
  const Replica replica(Path("store.db"));
  environment_ = {"FURROW_SERVER=" + replica.address()};
  const std::vector<std::string> train = {"train", "fuel",      jobs_,          "--name",
                                          "mine",  "--no-wait", "--request-id", "r"};
  const std::string id(absl::StripAsciiWhitespace(Run(train).out));

  EXPECT_THAT(Run({"jobs", "watch", id}).out, HasSubstr("mine@1 is now serving"));
  EXPECT_EQ(Run(train).out, id + "\n");
  EXPECT_THAT(Run({"jobs", "show", id}).out,
              AllOf(HasSubstr("succeeded"), HasSubstr(" at ipv4:127.0.0.1")));
  EXPECT_THAT(Run({"jobs", "cancel", id}).err, HasSubstr("already succeeded"));
}

TEST(SettingsTest, AFlagWinsOverItsVariable) {
  const ScratchFolder folder;
  const std::string flagged = folder.path() / "flagged";
  const std::string other = folder.path() / "other";

  Program({"datasets", "upload", "d", Example("fuel-jobs.csv"), "--task", "fuel", "--store",
           flagged + ".db"},
          {"FURROW_STORE=" + other})
      .Wait();
  Program({"token", "new", "a", "--scope", "admin", "--tokens", flagged},
          {"FURROW_TOKENS=" + other})
      .Wait();

  EXPECT_TRUE(std::filesystem::exists(flagged + ".db"));
  EXPECT_TRUE(std::filesystem::exists(flagged));
  EXPECT_FALSE(std::filesystem::exists(other));
}

}  // namespace
}  // namespace furrow
