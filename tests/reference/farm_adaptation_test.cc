#include <algorithm>
#include <numeric>

#include "engine/stats/random.h"
#include "held_out.h"
#include "tests/support/matchers.h"
#include "tests/support/models/ask.h"
#include "tests/support/paths.h"

namespace furrow {
namespace {

using FarmAdaptationReferenceTest = ReferenceTest;
using Lines = std::vector<size_t>;

std::shared_ptr<const Model> Adapt(const TrainingSpec& spec, Table table,
                                   std::string_view builtin_file = {}) {
  return Must(Model::Load(Must(TrainTable(spec, std::move(table), nullptr, builtin_file)).file));
}

Lines AllLines(const Table& table) {
  Lines lines(table.size());
  std::iota(lines.begin(), lines.end(), 0);
  return lines;
}

void ScoreJobs(const Model& model, const Table& jobs, Tally& tally) {
  const Results results = model.Predict(Must(GatherRows(jobs, model.task().inputs)));
  for (size_t row = 0; row < jobs.size(); ++row) {
    tally.Add(jobs.Get<double>("fuel_l")[row], results.values.fields.Get<Estimate>("fuel_l")[row]);
  }
}

// Trains a whole model for each job left out, and checks that the report tells the same.
void ExpectLeaveOneOut(const std::string& name, const Table& jobs, double most_error_pct) {
  Tally tally;
  for (const size_t left_out : AllLines(jobs)) {
    Lines others = AllLines(jobs);
    std::erase(others, left_out);
    ScoreJobs(*Adapt({.task = "fuel"}, jobs.Select(others)), jobs.Select(Lines{left_out}), tally);
  }
  EXPECT_EQ(tally.size(), 19);
  EXPECT_LE(Figure(name + " error %", tally.RelativeErrorPct()), most_error_pct);
  EXPECT_GE(Figure(name + " coverage %", tally.CoveragePct()), 80);
  EXPECT_NEAR(ComparisonWith(*Adapt({.task = "fuel"}, jobs), "mean").error(),
              tally.RelativeErrorPct(), 1e-9);
}

Table HarvesterJobs() {
  return ReadForTraining("fuel", {ReferencePath("fuel/harvester-jobs.csv")});
}

TEST_F(FarmAdaptationReferenceTest, AHarvestersJobs) {
  ExpectLeaveOneOut("harvester", HarvesterJobs(), 6.5);
}

TEST_F(FarmAdaptationReferenceTest, AHarvestersJobsFromTimeAndDistancesAlone) {
  const Table jobs = Only(HarvesterJobs(), {"total_time_s", "traveled_distance_m",
                                            "working_distance_m", "turning_distance_m", "fuel_l"});

  ExpectLeaveOneOut("harvester, four features", jobs, 8.5);
}

// The shipped built-in has seen these long jobs, so the start is one made from the short ones.
TEST_F(FarmAdaptationReferenceTest, TheLongestQuarterOfJobsFromTheRest) {
  Table jobs = ReadForTraining("fuel", {ReferencePath("fuel/tum-jobs.csv")});
  Lines lines = AllLines(jobs);
  std::ranges::stable_sort(lines, {},
                           [&](size_t line) { return jobs.Get<double>("total_time_s")[line]; });
  const size_t shorter = lines.size() * 3 / 4;
  for (const bool with_load : {true, false}) {
    if (!with_load) jobs.Remove("engine_load_pct");
    const Table training = jobs.Select(std::span(lines).first(shorter));
    const std::string start =
        Must(TrainTable({.task = "fuel", .from_scratch = true}, training)).file;
    Tally tally;
    ScoreJobs(*Adapt({.task = "fuel"}, training, start),
              jobs.Select(std::span(lines).subspan(shorter)), tally);

    const std::string name = with_load ? "longest quarter" : "longest quarter, no load";
    EXPECT_EQ(tally.size(), 34);
    EXPECT_LE(Figure(name + " error %", tally.RelativeErrorPct()), 17);
    EXPECT_GE(Figure(name + " coverage %", tally.CoveragePct()), 80);
  }
}

// Each tractor is a farm with a few jobs, and the start is a built-in made from the other four.
TEST_F(FarmAdaptationReferenceTest, ThreeJobsOfANewTractorDoNoHarm) {
  const Table jobs = ReadForTraining("fuel", {ReferencePath("fuel/tum-jobs.csv")});
  Tally adapted;
  Tally unadapted;
  for (const std::string& machine : ColumnRange::Of(*jobs.Find("machine_id")).categories) {
    Lines own;
    Lines others;
    for (const size_t line : AllLines(jobs))
      (jobs.Find("machine_id")->TextAt(line) == machine ? own : others).push_back(line);
    const std::string start =
        Must(TrainTable({.task = "fuel", .from_scratch = true}, jobs.Select(others))).file;
    Random random(1);
    for (int draw = 0; draw < 20; ++draw) {
      random.Shuffle(own);
      const Table rest = jobs.Select(std::span(own).subspan(3));
      ScoreJobs(*Adapt({.task = "fuel"}, jobs.Select(std::span(own).first(3)), start), rest,
                adapted);
      ScoreJobs(*Must(Model::Load(start)), rest, unadapted);
    }
  }
  EXPECT_LE(Figure("three jobs error %", adapted.RelativeErrorPct()),
            1.05 * Figure("no jobs error %", unadapted.RelativeErrorPct()));
  EXPECT_GE(Figure("three jobs coverage %", adapted.CoveragePct()), 85);
}

// On the set's own folds.
TEST_F(FarmAdaptationReferenceTest, AFieldsLabSamplesWithItsOwnSensorsAndTargets) {
  const Table samples =
      ReadForTraining("soil-properties", {ReferencePath("soil/limesoda/BB.250.csv")},
                      {.maps = {"SOC_target=soc_g_per_kg:pct"}});
  const auto model = Adapt({.task = "soil-properties",
                            .targets = {"soc_g_per_kg", "pH_target", "Clay_target"},
                            .ignore = {"coord_x_25833", "coord_y_25833"}},
                           samples);

  ASSERT_EQ(model->summary().evaluation().scores_size(), 3);
  for (const artifact::Score& score : model->summary().evaluation().scores()) {
    const bool carbon = score.target() == "soc_g_per_kg";
    EXPECT_GE(
        Figure("BB.250 R2 of " + score.target(), score.metrics().at(carbon ? "r2_log1p" : "r2")),
        carbon ? 0.8 : 0.6);
    EXPECT_NEAR(
        Figure("BB.250 coverage % of " + score.target(), score.metrics().at("coverage_pct")), 90,
        4);
  }
}

}  // namespace
}  // namespace furrow
