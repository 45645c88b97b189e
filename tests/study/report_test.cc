#include "engine/study/report.h"

#include "engine/stats/random.h"
#include "tests/support/matchers.h"
#include "tests/support/models/ask.h"

namespace furrow {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

// y = 3 a - 2 b plus normal noise of 0.1, with a and b of deviation 1 and 0.5; c has no effect.
class ReportTest : public testing::Test {
 protected:
  ReportTest() {
    Random random(7);
    std::vector<Line> rows(3000);
    for (Line& row : rows) {
      const double a = random.Normal();
      const double b = 0.5 * random.Normal();
      row = {
          {"a", a}, {"b", b}, {"c", random.Normal()}, {"y", 3 * a - 2 * b + 0.1 * random.Normal()}};
    }
    rows[0]["y"] = 0.0;
    rows[0]["a"] = rows[0]["b"] = 0.0;
    const TrainingSpec spec = {.task = "table", .targets = {"y"}, .learner = {"linear"}};
    reported_ = Must(TrainAndReport(Must(TrainingPlan::Make(spec, TableOfLines(rows), "")), 1));
  }

  const v1::CandidateScores& scores() const { return reported_.report.candidates(0).targets(0); }
  const v1::TargetReport& target() const { return reported_.report.targets(0); }

  Reported reported_;
};

TEST_F(ReportTest, ItsErrorIsTheModelsOwnAndAnUndefinedMetricHasAReason) {
  const artifact::Score own =
      Must(Model::Load(reported_.trained.file))->summary().evaluation().scores(0);

  EXPECT_NEAR(scores().held_out().values().at("rmse"), own.metrics().at("rmse"), 1e-12);
  EXPECT_EQ(scores().held_out().rows(), 3000);
  EXPECT_NEAR(scores().training().values().at("rmse"), 0.1, 0.01);
  EXPECT_FALSE(scores().held_out().values().contains("mape_pct"));
  EXPECT_THAT(scores().held_out().undefined().at("mape_pct"), HasSubstr("zero"));
  EXPECT_GT(reported_.report.candidates(0).size_bytes(), 50);
}

TEST_F(ReportTest, NoiseRaisesTheErrorAsTheSlopesSay) {
  ASSERT_EQ(scores().noise_size(), 5);
  for (const v1::NoisePoint& point : scores().noise()) {
    const double expected = std::hypot(0.1, point.level() * std::hypot(3, 2 * 0.5));
    EXPECT_NEAR(point.rmse(), expected, 0.06 * expected) << point.level();
  }
}

TEST_F(ReportTest, SensitivitiesAreTheSlopesTimesTheDeviations) {
  ASSERT_EQ(target().sensitivities_size(), 3);
  EXPECT_NEAR(target().sensitivities(0).mean_change(), 3, 0.1);
  EXPECT_NEAR(target().sensitivities(1).mean_change(), -1, 0.05);
  EXPECT_EQ(target().sensitivities(2).input(), "c");
  ASSERT_EQ(target().rankings_size(), 5);
  for (const v1::Ranking& ranking : target().rankings())
    EXPECT_EQ(ranking.inputs(0).name(), "a") << ranking.method();
}

TEST_F(ReportTest, TestsTheResidualsAndKeepsASampleOfThePoints) {
  // One sample of normal residuals in a thousand falls below this.
  EXPECT_GT(target().normality_of_residuals().p_value(), 0.001);
  EXPECT_GT(target().anova().p_value(), 0.9);
  ASSERT_EQ(target().points_size(), 2000);
  EXPECT_EQ(target().points(0).measured(), 0);
}

v1::Report ReportOn(const TrainingSpec& spec, const std::vector<Line>& rows) {
  return Must(TrainAndReport(Must(TrainingPlan::Make(spec, TableOfLines(rows), "")), 1)).report;
}

// Two targets that no learner fits exactly.
std::vector<Line> NoisyRows() {
  Random random(3);
  std::vector<Line> rows(60);
  for (Line& row : rows) {
    const double a = random.Normal();
    row = {{"a", a}, {"y", 100 + 10 * a + 5 * random.Normal()}, {"z", a * a + random.Normal()}};
  }
  return rows;
}

TEST(LearningCurveTest, EndsAtTheModelsOwnErrorOverTheVariance) {
  const std::vector<Line> rows = NoisyRows();
  for (const LearnerChoice& learner : std::vector<LearnerChoice>{
           {"boosting", {{"trees", "20"}}},
           {"forest", {{"trees", "20"}}},
           {"xgboost", {{"trees", "21"}}},
           {"network", {{"layers", "2"}, {"trainer", "trainlm"}, {"validation", "0"}}}}) {
    const TrainingSpec spec = {.task = "table", .targets = {"y"}, .learner = learner};
    const Reported reported =
        Must(TrainAndReport(Must(TrainingPlan::Make(spec, TableOfLines(rows), "")), 1));
    const auto model = Must(Model::Load(reported.trained.file));
    double squared_errors = 0;
    for (Line row : rows) {
      const double measured = std::get<double>(row.extract("y").mapped());
      squared_errors += std::pow(Ask(*model, row)["y"].value - measured, 2);
    }
    const double truth =
        squared_errors / reported.report.candidates(0).targets(0).held_out().values().at("tsse");

    const auto& curve = reported.report.learning_curve();
    ASSERT_GT(curve.size(), 2) << learner.name;
    EXPECT_NEAR(curve.rbegin()->loss(), truth, 0.02 * truth) << learner.name;
  }
}

TEST(LearningCurveTest, IsLeftOutIfItWouldJoinSeveralFits) {
  const std::vector<TrainingSpec> specs = {
      {.task = "table", .targets = {"y"}, .learner = {"auto"}},
      {.task = "table", .targets = {"y"}, .learner = {"gp"}},
      {.task = "table", .targets = {"y", "z"}, .learner = {"boosting", {{"trees", "20"}}}},
      {.task = "table",
       .targets = {"y"},
       .learner = {"network", {{"members", "2"}, {"steps", "50"}}}},
      {.task = "table", .targets = {"y"}, .learner = {"forest", {{"trees", "5"}, {"tune", "2"}}}}};
  for (const TrainingSpec& spec : specs)
    EXPECT_THAT(ReportOn(spec, NoisyRows()).learning_curve(), IsEmpty()) << spec.learner.ToString();
}

TEST(LearningCurveTest, IsLeftOutIfTheLearnerFitsOnlyAPartOfTheModel) {
  const TrainingSpec spec = {
      .task = "fuel", .learner = {"boosting", {{"trees", "20"}}}, .from_scratch = true};

  EXPECT_THAT(ReportOn(spec, SteadyJobs(10)).learning_curve(), IsEmpty());
}

}  // namespace
}  // namespace furrow
