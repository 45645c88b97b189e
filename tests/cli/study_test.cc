#include <csignal>

#include "clients/cli/io/training_input.h"
#include "engine/data/text.h"
#include "engine/study/study.h"
#include "server/jobs/spec.h"
#include "tests/support/program/replica.h"

namespace furrow {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// Three candidates on five folds, and six fits for the model. Each takes a moment.
constexpr char kStudy[] = R"(targets: 'y' study { candidates {
  learner: 'network' options { key: 'steps' value: '4000' }
  grid { key: 'layers' value { values { number_value: 4 } values { number_value: 8 }
                               values { string_value: '4,4' } } } } })";
constexpr int kFits = 21;

constexpr char kRidges[] = R"({"targets": ["y"], "study": {"monte_carlo_runs": 5, "candidates": [
  {"name": "=ridge", "learner": "linear", "options": {"intercept": true, "keep": 2, "select": "ftest"},
   "grid": {"lambda": [100, 0.5]}}]}})";

int FitsOf(const Replica& replica) {
  const std::string metrics = replica.Metrics();
  const std::string series = "furrow_study_fits_total{outcome=\"succeeded\"} ";
  return metrics.find(series) == std::string::npos ? 0 : std::stoi(WordAfter(metrics, series));
}

class StudyJobTest : public testing::TestWithParam<const char*> {
 protected:
  Replica Start(const std::vector<std::string>& flags = {}) const {
    return Replica(place_.location(), flags);
  }

  StorePlace place_{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Both, StudyJobTest, kBothStores, StoreKind);

TEST_P(StudyJobTest, TwoReplicasShareItsFitsAndItsWinnerServes) {
  const Replica first = Start();
  const std::string id = first.StartJob("m", kStudy);
  const pid_t fitting = first.PauseJobWhen([&] { return FitsOf(first) > 0; });
  const Replica second = Start();
  Await("the second to take a share", [&] { return FitsOf(second) > 0; });
  kill(fitting, SIGCONT);
  const v1::Job job = first.Finish(id);

  ASSERT_EQ(job.state(), "succeeded") << job.message();
  EXPECT_EQ(job.attempts(), 1);
  Await("the last fit to be counted", [&] { return FitsOf(first) + FitsOf(second) == kFits; });
  EXPECT_EQ(Must(first.Serving("m")), 1);
  EXPECT_EQ(Must(first.connection().GetReport("m")).candidates_size(), 3);
}

TEST_P(StudyJobTest, AKilledWorkerLosesOneFit) {
  const Replica front = Start({"--workers", "0"});
  const std::string id = front.StartJob("m", kStudy);
  Replica first = Start({"--lease-seconds", "2"});
  first.PauseJobWhen([&] { return front.Job(id).progress().fits_done() >= 3; });
  first.process().Signal(SIGKILL);
  first.process().Wait();
  const int done = static_cast<int>(front.Job(id).progress().fits_done());
  ASSERT_LT(done, kFits);

  const Replica second = Start();
  EXPECT_EQ(front.Finish(id).state(), "succeeded");
  EXPECT_EQ(FitsOf(second), kFits - done);
  EXPECT_EQ(CountRows(*place_.Open(), "furrow_fits"), 0);
}

class StudyLimitsTest : public StudyJobTest {};
INSTANTIATE_TEST_SUITE_P(One, StudyLimitsTest, testing::Values("sqlite"), StoreKind);

TEST_P(StudyLimitsTest, ACancelledStudyFreesItsWorker) {
  const Replica replica = Start();
  const std::string id = replica.StartJob("m",
                                          "targets: 'y' study { candidates { learner: 'network' "
                                          "options { key: 'steps' value: '10000000' } } }");
  Await("a fit to be claimed",
        [&] { return CountRows(*place_.Open(), "furrow_fits WHERE attempts > 0") == 1; });
  Must(replica.Call(&TrainingStub::CancelJob, "id: '" + id + "'"));

  EXPECT_EQ(replica.Train("m", kQuickSpec).version(), 1);
}

TEST_P(StudyLimitsTest, AWinnerChosenOnTheRowsThatScoreItIsNotPromotedUnwatched) {
  const Replica replica = Start();
  const std::string study =
      "study { candidates { learner: 'linear' } candidates { learner: 'tree' } }";
  replica.Train("m",
                "targets: 'y' time: 'a' learner: 'linear' options { key: 'lambda' value: '1e9' }");

  const v1::Job job =
      replica.Train("m", "targets: 'y' time: 'a' " + study, "promote_if_better: true");

  EXPECT_FALSE(job.promoted());
  EXPECT_THAT(job.message(), HasSubstr("not scored on the same rows"));
}

TEST(StudySpecTest, OptionsOnTopShowInTheNamesAndNarrowTheGrid) {
  const StudySpec study = *Must(ToStudySpec(Parse<v1::TrainingSpec>(R"(
      options { key: 'depth' value: '3' }
      study { candidates { learner: 'tree' options { key: 'depth' value: '9' } }
              candidates { name: 'wood' learner: 'forest'
                           grid { key: 'depth' value { values { number_value: 1 } values { number_value: 2 } } }
                           grid { key: 'min_leaf_rows' value { values { number_value: 1e5 } } } } })")));

  ASSERT_EQ(study.candidates.size(), 2);
  EXPECT_EQ(study.candidates[0].name, "tree depth=3");
  EXPECT_EQ(study.candidates[1].learner.ToString(), "forest depth=3 min_leaf_rows=100000");
}

TEST_P(StudyLimitsTest, ABadCandidateOrGridIsRefusedBeforeAnyJobIsMade) {
  const Replica replica = Start();
  Must(replica.Upload("plane", PlaneCsv(60)));
  const auto create = [&](const std::string& spec) {
    return replica.Call(&TrainingStub::CreateJob,
                        "model: 'm' dataset: 'plane' spec { targets: 'y' " + spec + " }");
  };
  std::string fifteen;
  for (int i = 1; i <= 15; ++i) fifteen += Format("values { number_value: %d } ", i);

  EXPECT_THAT(create("study { candidates { learner: 'gpr' } }"), IsRefused("no learner \"gpr\""));
  EXPECT_THAT(create("learner: 'gp' study { candidates {} }"), IsRefused("takes no learner"));
  EXPECT_THAT(create("study { candidates { grid { key: 'depth' value {} } } }"),
              IsRefused("no values"));
  EXPECT_THAT(
      create(Format(
          "study { candidates { grid { key: 'a' value { %s } } grid { key: 'b' value { %s } } } }",
          fifteen, fifteen)),
      IsRefused("over 200 candidates"));
}

TEST(StudyCommandTest, AJobAndAFileGiveTheSameModelAndTheReportComesInEveryFormat) {
  const ScratchFolder folder;
  const auto run = [&](const std::vector<std::string>& arguments) {
    return Program(arguments, {"FURROW_STORE=" + (folder.path() / "store.db").string()}).Wait();
  };
  const std::string rows = folder.Write("rows.csv", PlaneCsv(60));
  const std::string spec = folder.Write("spec.json", kRidges);
  const std::string file = folder.path() / "m.furrow";
  ASSERT_EQ(run({"train", "table", rows, "--spec", spec, "--output", file}).exit_code, 0);

  EXPECT_THAT(run({"train", "table", rows, "--spec", spec, "--name", "m"}).out,
              AllOf(HasSubstr("1  =ridge lambda=0.5"), HasSubstr("95ppu_pct"),
                    HasSubstr("m@1 is now serving")));
  EXPECT_EQ(run({"models", "export", "m", "-"}).out, Contents(file));
  EXPECT_THAT(run({"models", "report", "m", "--format", "csv"}).Column("candidate"),
              ElementsAre("'=ridge lambda=0.5", "'=ridge lambda=0.5", "'=ridge lambda=100",
                          "'=ridge lambda=100"));
  EXPECT_THAT(run({"models", "report", "m", "--format", "json"}).out, HasSubstr("\"d_factor\""));
  EXPECT_THAT(run({"models", "report", "fuel"}).err, HasSubstr("has no report"));
}

TEST(StudyCommandTest, EveryTaskGetsAReportWithItsNoiseAndSensitivities) {
  const ScratchFolder folder;
  std::string days = "latitude,date,air_temp_min_c,air_temp_max_c,soil_temp_10cm_c\n";
  for (int day = 0; day < 84; ++day)
    days += Format("10,2024-%02d-%02d,%d,%d,%d\n", 1 + day / 28, 1 + day % 28, 15 + day % 5,
                   20 + day % 7, 20 + day % 3);
  for (const auto& [task, file] : {std::pair{"fuel", Example("fuel-jobs.csv")},
                                   {"traction", Example("traction-design.csv")},
                                   {"soil-temperature", folder.Write("days.csv", days)}}) {
    const Outcome run = RunFurrow({"train", task, file, "--learner", "linear", "--report",
                                   "--format", "json", "--output", folder.path() / "m.furrow"});
    EXPECT_THAT(run.out, AllOf(HasSubstr("\"level\": 0.5"), HasSubstr("mean_absolute_change")))
        << task << run.err;
  }
}

TEST(StudyCommandTest, ADirectModelClaimsToKnowOnlyItsTablesInputs) {
  const ScratchFolder folder;
  const std::string file = folder.path() / "direct.furrow";
  RunFurrow({"train", "traction", Example("traction-design.csv"), "--direct", "--learner", "linear",
             "--output", file});

  EXPECT_THAT(RunFurrow({"models", "show", file}).out,
              AllOf(HasSubstr("- depth_cm: 10 to 40"), testing::Not(HasSubstr("- drive"))));
}

TEST(StudyCommandTest, ThePapersSpecsHoldTheirCandidatesAndEachIsValid) {
  const std::pair<const char*, size_t> papers[] = {{"traction-networks", 78},
                                                   {"robot-fuel", 58},
                                                   {"soil-temperature", 3},
                                                   {"rtcnet", 11},
                                                   {"plow-force", 1}};
  Table columns;
  columns.Edit<double>("y");
  for (const auto& [paper, count] : papers) {
    const StudySpec study =
        *Must(ToStudySpec(Must(ReadSpec({.spec = Example(Format("study-%s.json", paper))}))));

    EXPECT_EQ(study.candidates.size(), count) << paper;
    EXPECT_THAT(CheckStudy({.task = "table", .targets = {"y"}}, study, columns), IsOk()) << paper;
  }
}

}  // namespace
}  // namespace furrow
