#include <set>

#include "engine/data/text.h"
#include "tests/support/program/credentials.h"
#include "tests/support/program/replica.h"

namespace furrow {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

// Corrections, retraining, rollouts and erasure, as a farm runs them: with its owner's token, and
// by bare names.
class UpkeepTest : public testing::Test {
 protected:
  Outcome Try(const std::vector<std::string>& words, const std::string& token = "") const {
    return Program(words, {"FURROW_TOKEN=" + (token.empty() ? north_ : token),
                           "FURROW_SERVER=" + replica_.address(), "FURROW_SERVER_CA=" + keys_.ca()})
        .Wait();
  }

  Outcome Run(const std::vector<std::string>& words, const std::string& token = "") const {
    Outcome outcome = Try(words, token);
    if (outcome.exit_code != 0) throw std::runtime_error(outcome.err);
    return outcome;
  }

  void UploadJobs() const { Run({"datasets", "upload", "jobs", jobs_, "--task", "fuel"}); }

  // Version 1 of "mine" serves, and version 2 is the candidate.
  void TrainTwoVersions() const {
    Run({"train", "fuel", jobs_, "--name", "mine", "--ignore", "operation"});
    Run({"train", "fuel", jobs_, "--name", "mine", "--ignore", "operation", "--from-scratch"});
  }

  // A cell of the rollout's report as CSV; empty if it has no such line.
  std::string Measured(const std::string& result, const std::string& measure,
                       const std::string& column, const std::string& units = "metric") const {
    const Outcome report = Run({"models", "rollout", "mine", "--format", "csv", "--units", units});
    const std::vector<std::string> results = report.Column("result");
    const std::vector<std::string> measures = report.Column("measure");
    for (size_t line = 0; line < results.size(); ++line) {
      if (results[line] == result && measures[line] == measure) return report.Column(column)[line];
    }
    return "";
  }

  ScratchFolder folder_;
  Credentials keys_;
  std::string operator_ = keys_.NewToken("operator", "admin");
  std::string north_ = keys_.NewToken("north-all", "admin", "north");
  Replica replica_{folder_.path() / "store.db", keys_.ServeFlags(), keys_.Client(operator_)};
  std::string jobs_ = Example("fuel-jobs.csv");
};

TEST_F(UpkeepTest, WhoamiNamesTheTokenAndItsOwner) {
  const Outcome farm = Run({"whoami", "--format", "csv"});

  EXPECT_THAT(farm.Column("name"), ElementsAre("north-all"));
  EXPECT_THAT(farm.Column("owner"), ElementsAre("north"));
  EXPECT_THAT(Run({"whoami"}, operator_).out, HasSubstr("an operator"));
}

TEST_F(UpkeepTest, AStreamThatOutlivesItsTokenGoesOnWithTheOneInItsFile) {
  const auto ingest = [&](const std::string& machine) {
    std::string csv = "time,fuel_l_per_h\n";
    for (int s = 0; s <= 600; s += 5) csv += Format("%d,20\n", 1714550400 + s);
    Run({"fleet", "ingest", "north.farm", folder_.Write("log.csv", csv), "--machine", machine},
        operator_);
    Run({"fleet", "jobs", "north.farm", "--wait"}, operator_);
  };
  ingest("before");
  const Program follower({"fleet", "events", "north.farm", "--follow", "--server",
                          replica_.address(), "--server-ca", keys_.ca(), "--token-file",
                          folder_.Write("secret", north_)});
  follower.AwaitOutput("before");

  folder_.Write("secret", operator_);
  RunFurrow({"token", "revoke", "north-all", "--tokens", keys_.Path("tokens")});
  follower.AwaitLog("going on from here");
  ingest("after");

  EXPECT_THAT(follower.AwaitOutput("after").out, HasSubstr("job_finished"));
}

TEST_F(UpkeepTest, ReplacesARowAndUndoesThat) {
  UploadJobs();
  const std::string before = Run({"datasets", "export", "jobs"}).out;
  const std::string fixed =
      folder_.Write("fixed.csv",
                    "id,operation,rated_power_kw,total_time_s,working_time_s,fuel_l\n"
                    "simulated-2,plowing,120,8760,4835,44.25\n");

  const std::string line = Run({"datasets", "upload", "jobs", fixed, "--replace"}).out;
  const std::string id = Run({"datasets", "uploads", "jobs"}).Column("id").at(0);

  EXPECT_THAT(line, AllOf(HasSubstr("north.jobs has 24 rows"), HasSubstr("1 replaced"),
                          HasSubstr("(upload " + id + ")")));
  EXPECT_THAT(Run({"datasets", "rows", "jobs"}).Column("fuel_l"), Contains("44.25"));
  EXPECT_THAT(Run({"datasets", "remove", "jobs", "--upload", id}).out,
              HasSubstr("1 removed, 1 brought back"));
  EXPECT_EQ(Run({"datasets", "export", "jobs"}).out, before);
}

TEST_F(UpkeepTest, RemovesRowsByKeyAndByNumber) {
  UploadJobs();
  const Outcome by_key =
      Run({"datasets", "remove", "jobs", folder_.Write("keys.csv", "id\nsimulated-1\nnone\n")});

  EXPECT_THAT(by_key.out, HasSubstr("has 23 rows: 1 removed, 1 not found"));
  EXPECT_THAT(by_key.err, HasSubstr("keys.csv"));
  Run({"datasets", "remove", "jobs", "--row", "2,4", "--row", "5"});
  EXPECT_THAT(Run({"datasets", "rows", "jobs", "--limit", "2"}).Column("row"),
              ElementsAre("3", "6"));
  EXPECT_THAT(Run({"datasets", "upload", "jobs", jobs_}).out, HasSubstr("4 left out"));
}

TEST_F(UpkeepTest, RefusesARemovalThatIsUnclear) {
  UploadJobs();

  EXPECT_THAT(Try({"datasets", "remove", "jobs"}).err, HasSubstr("say what to remove"));
  EXPECT_THAT(Try({"datasets", "remove", "jobs", jobs_, "--row", "1"}).err, HasSubstr("excludes"));
  for (const char* number : {"--row=0", "--row=-1", "--row=010", "--row=1.5"}) {
    EXPECT_THAT(Try({"datasets", "remove", "jobs", number}).err, HasSubstr("whole number from 1"));
  }
  EXPECT_THAT(Run({"datasets", "list"}).Column("rows"), ElementsAre("24"));
}

TEST_F(UpkeepTest, ListsEveryPageOfRowsAndCorrectsOneWithNoKey) {
  Run({"datasets", "upload", "plane", folder_.Write("a.csv", PlaneCsv(2500)), "--task", "table"});
  Run({"datasets", "upload", "plane", folder_.Write("b.csv", "a,b,y\n1,1,777\n"), "--replace-row",
       "1"});

  const Outcome rows = Run({"datasets", "rows", "plane"});

  ASSERT_THAT(rows.Column("row"), SizeIs(2500));
  EXPECT_EQ(rows.Column("row").front(), "2");
  EXPECT_EQ(rows.Column("y").back(), "777");
  EXPECT_THAT(Run({"datasets", "rows", "plane", "--limit", "1001"}).Column("row"), SizeIs(1001));
  const std::string json = Run({"datasets", "rows", "plane", "--format", "json"}).out;
  EXPECT_EQ(json.find("\"y\""), json.rfind("\"y\""));
}

TEST_F(UpkeepTest, AModelFollowsADatasetUntilItIsStopped) {
  Run({"datasets", "upload", "plane", folder_.Write("a.csv", PlaneCsv(60)), "--task", "table"});
  const std::string spec = folder_.Write("spec.json", R"({"targets": ["y"], "learner": "linear"})");
  EXPECT_THAT(Try({"models", "retrain", "mine", "--dataset", "plane"}).err,
              HasSubstr("--every-rows"));

  EXPECT_THAT(
      Run({"models", "retrain", "mine", "--dataset", "plane", "--every-rows", "70", "--spec", spec})
          .out,
      HasSubstr("north.mine follows dataset north.plane"));
  Run({"datasets", "upload", "plane", folder_.Write("b.csv", PlaneCsv(70))});
  Await("a version", [&] { return Try({"models", "show", "mine"}).exit_code == 0; });

  EXPECT_EQ(Run({"models", "retrain", "mine", "--format", "csv"}).Column("last_job"),
            Run({"jobs", "list", "mine"}).Column("id"));
  Run({"models", "retrain", "mine", "--stop"});
  EXPECT_EQ(Try({"models", "retrain", "mine"}).exit_code, 1);
  EXPECT_THAT(Run({"models", "history", "mine"}).out,
              AllOf(HasSubstr(",follow,"), HasSubstr(",unfollow,")));
}

TEST_F(UpkeepTest, AShadowsDifferencesAreShownInEitherUnits) {
  TrainTwoVersions();
  EXPECT_THAT(Try({"models", "canary", "mine@2", "--percent", ""}).err, HasSubstr("percent"));
  EXPECT_EQ(Run({"models", "shadow", "mine@2"}).out, "north.mine@2 shadows north.mine@default\n");

  Await("a compared call", [&] {
    EXPECT_THAT(Run({"predict", "fuel", jobs_, "--model", "mine", "--format", "table"}).out,
                HasSubstr("Model north.mine@1"));
    return !Measured("fuel_l", "difference_mean_absolute", "value").empty();
  });
  const std::string report = Run({"models", "rollout", "mine", "--stop"}).out;

  EXPECT_THAT(report, AllOf(HasSubstr(", and stopped 20"), ContainsRegex("version +1 +2")));
  EXPECT_THAT(Run({"models", "history", "mine", "--format", "table"}).out,
              ContainsRegex("shadow +default +2 +token north-all[^\n]*beside version 1\n"));
  const double liters = std::stod(Measured("fuel_l", "difference_mean_absolute", "value"));
  EXPECT_GT(liters, 0);
  EXPECT_NEAR(std::stod(Measured("fuel_gal", "difference_mean_absolute", "value", "us")),
              liters / 3.785411784, 1e-6);
}

TEST_F(UpkeepTest, UnderACanaryOneVersionAnswersAWholeFile) {
  TrainTwoVersions();
  Run({"models", "canary", "mine@2", "--percent", "50", "--sticky-by", "machine"});
  std::set<std::string> versions;

  // Each file takes three calls, and each call begins with another machine.
  for (int file = 0; versions.size() < 2; ++file) {
    ASSERT_LT(file, 40);
    std::string csv = "machine_id,rated_power_kw,total_time_s\n";
    for (int row = 0; row < 1100; ++row) csv += Format("m%d-%d,120,7200\n", file, row / 500);
    const Outcome answers =
        Run({"predict", "fuel", folder_.Write("rows.csv", csv), "--model", "mine"});
    const std::vector<std::string> liters = answers.Column("fuel_l");
    ASSERT_THAT(liters, AllOf(SizeIs(1100), Each(liters.at(0))));
    versions.insert(liters[0]);
  }
}

TEST_F(UpkeepTest, UnderACanaryASummaryHasOneVersionAndAStreamNamesEach) {
  TrainTwoVersions();
  Run({"models", "canary", "mine@2", "--percent", "50"});
  std::string csv = "machine_id,job_id,time,fuel_l_per_h\n";
  for (int machine = 0; machine < 30; ++machine) {
    for (int s = 0; s <= 120; s += 5) csv += Format("m%d,a,%d,20\n", machine, 1714550400 + s);
  }
  const std::string log = folder_.Write("log.csv", csv);
  const auto run = [&](const std::string& command) {
    return Run({"logs", command, log, "--model", "mine", "--set", "rated_power_kw=120"});
  };

  const std::vector<std::string> models = run("summarize").Column("model");

  EXPECT_THAT(models, AllOf(SizeIs(30), Each(models.at(0)), Each(HasSubstr("north.mine@"))));
  EXPECT_THAT(run("stream").err, HasSubstr("different versions"));
}

TEST_F(UpkeepTest, ACanaryWithOtherColumnsLeavesAFileToTheVersionThatItWasReadFor) {
  const std::string rows = folder_.Write("a.csv", PlaneCsv(60));
  Run({"train", "table", rows, "--name", "mine", "--target", "y", "--learner", "linear"});
  Run({"train", "table", rows, "--name", "mine", "--target", "y", "--learner", "linear", "--ignore",
       "b"});
  const std::string served = Run({"predict", "table", rows, "--model", "mine"}).out;

  Run({"models", "canary", "mine@2", "--percent", "100"});

  EXPECT_EQ(Run({"predict", "table", rows, "--model", "mine"}).out, served);
}

TEST_F(UpkeepTest, StartsFromAnotherModelInAJobAndInTheCommand) {
  TrainTwoVersions();
  const std::string start = folder_.path() / "start.furrow";
  const std::string trained = folder_.path() / "trained.furrow";
  Run({"models", "export", "mine@2", start});
  const auto answers = [&](const std::vector<std::string>& flags) {
    std::vector<std::string> words = {"train", "fuel", jobs_, "--output", trained};
    words.insert(words.end(), flags.begin(), flags.end());
    Run(words);
    return RunFurrow({"predict", "fuel", jobs_, "--model", trained}).out;
  };

  Run({"train", "fuel", jobs_, "--name", "next", "--start-from", "mine@2"});
  const std::string by_job = Run({"predict", "fuel", jobs_, "--model", "next"}).out;

  EXPECT_EQ(answers({"--start-from", "mine@2"}), by_job);
  EXPECT_EQ(answers({"--start-from", start}), by_job);
  EXPECT_NE(answers({}), by_job);
  EXPECT_THAT(Try({"train", "fuel", jobs_, "--name", "next", "--start-from", start}).err,
              HasSubstr("import the model"));
}

TEST_F(UpkeepTest, ErasesAnOwnerOnlyWithYes) {
  UploadJobs();

  const Outcome unconfirmed = Try({"owners", "erase", "north"}, operator_);

  EXPECT_EQ(unconfirmed.exit_code, 1);
  EXPECT_THAT(unconfirmed.err, HasSubstr("add --yes"));
  EXPECT_THAT(Run({"owners", "erase", "north", "--yes", "--format", "csv"}, operator_)
                  .Column("dataset_rows"),
              ElementsAre("24"));
  EXPECT_THAT(Run({"datasets", "list"}, operator_).Column("name"), IsEmpty());
  EXPECT_THAT(Run({"models", "history"}, operator_).out,
              AllOf(HasSubstr(",erase,"), Not(HasSubstr("north"))));
}

}  // namespace
}  // namespace furrow
