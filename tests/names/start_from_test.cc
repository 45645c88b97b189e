// Every row here is simulated.

#include <iostream>

#include "../tasks/weather.h"
#include "engine/builtin/builtin.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "furrow/artifact/artifact.pb.h"
#include "tests/support/matchers.h"
#include "tests/support/paths.h"

namespace furrow {
namespace {

absl::StatusOr<Trained> TrainFrom(const Trained& start, TrainingSpec spec,
                                  const std::vector<Line>& lines,
                                  const Serving* serving = nullptr) {
  spec.start_from = "shared.start@1";
  ASSIGN_OR_RETURN(const TrainingPlan plan,
                   TrainingPlan::Make(spec, TableOfLines(lines), BuiltinFileOf(spec.task),
                                      {start.file, start.held_out}));
  return Train(plan, /*threads=*/1, nullptr, serving);
}

std::shared_ptr<const Model> ModelFrom(const Trained& start, const TrainingSpec& spec,
                                       const std::vector<Line>& lines) {
  return Must(Model::Load(Must(TrainFrom(start, spec, lines)).file));
}

Trained TrainedOn(const TrainingSpec& spec, const std::vector<Line>& lines) {
  return Must(TrainTable(spec, TableOfLines(lines)));
}

// In this region plowing takes 40% more than the built-in expects, and mowing 20% less. Its farms
// differ by up to 10% either way, and so do a farm's jobs.
std::vector<Line> RegionalJobs(int farm, size_t count) {
  const std::pair<const char*, double> operations[] = {
      {"plowing", 1.4}, {"mowing", 0.8}, {"sowing", 1.2}};
  Random random(farm + 1);
  const double level = random.Uniform(0.9, 1.1);
  const double power_kw = random.Uniform(90, 200);
  std::vector<Line> jobs;
  for (size_t i = 0; i < count; ++i) {
    const auto [operation, factor] = operations[(farm + i) % 3];
    const double total_s = random.Uniform(3600, 20000);
    Line& job = jobs.emplace_back(Line{{"machine_id", Format("tractor-%d", farm)},
                                       {"operation", operation},
                                       {"rated_power_kw", power_kw},
                                       {"total_time_s", total_s},
                                       {"working_time_s", total_s * random.Uniform(0.5, 0.9)}});
    job["fuel_l"] =
        level * factor * Ask(Builtin("fuel"), job)["fuel_l"].value * random.Uniform(0.9, 1.1);
  }
  return jobs;
}

std::vector<Line> PooledJobs() {
  std::vector<Line> jobs;
  for (int farm = 100; farm < 110; ++farm)
    std::ranges::move(RegionalJobs(farm, 15), std::back_inserter(jobs));
  return jobs;
}

struct HeldOutScore {
  void Add(const Model& model, const Line& job) {
    const double measured = std::get<double>(job.at("fuel_l"));
    const Estimate estimate = Ask(model, With(job, {{"fuel_l", kAbsent}}))["fuel_l"];
    errors += std::abs(estimate.value / measured - 1);
    covered += estimate.low <= measured && measured <= estimate.high ? 1 : 0;
    ++jobs;
  }

  double errors = 0;
  double covered = 0;
  double jobs = 0;
};

TEST(StartFromTest, ThreeJobsFromARegionsModelBeatThreeFromTheBuiltIn) {
  for (const bool from_scratch : {false, true}) {
    const Trained region = TrainedOn({.task = "fuel", .from_scratch = from_scratch}, PooledJobs());
    HeldOutScore shared;
    HeldOutScore builtin;
    for (int farm = 0; farm < 20; ++farm) {
      const std::vector<Line> jobs = RegionalJobs(farm, 33);
      const std::vector<Line> few(jobs.begin(), jobs.begin() + 3);
      const auto from_shared = ModelFrom(region, {.task = "fuel"}, few);
      const auto from_builtin = ModelOf({.task = "fuel"}, few);
      for (const Line& job : std::span(jobs).subspan(3)) {
        shared.Add(*from_shared, job);
        builtin.Add(*from_builtin, job);
      }
    }

    std::cout << Format(
        "from_scratch %d: error %.1f%% against %.1f%%, coverage %.1f%% and %.1f%%\n", from_scratch,
        100 * shared.errors / shared.jobs, 100 * builtin.errors / builtin.jobs,
        100 * shared.covered / shared.jobs, 100 * builtin.covered / builtin.jobs);
    EXPECT_LT(shared.errors, 0.7 * builtin.errors);
    EXPECT_GE(shared.covered, 0.9 * shared.jobs);
  }
}

TEST(StartFromTest, AStartsNarrowIntervalsAreNotPassedOn) {
  const Trained region = TrainedOn({.task = "fuel"}, PooledJobs());
  const std::vector<Line> few = RegionalJobs(1, 3);
  const auto spread = [&](const Model& model) {
    const Estimate estimate = Ask(model, With(few[0], {{"fuel_l", kAbsent}}))["fuel_l"];
    return estimate.high / estimate.low;
  };

  EXPECT_GE(spread(*ModelFrom(region, {.task = "fuel"}, few)),
            0.95 * spread(*ModelOf({.task = "fuel"}, few)));
}

TEST(StartFromTest, RowsThatTheStartLearnedAreNoEvidenceAgainstTheServingVersion) {
  const Trained first = TrainedOn({.task = "fuel"}, RegionalJobs(1, 20));
  const Serving serving{first.file, first.held_out};
  const Trained second = Must(TrainFrom(first, {.task = "fuel"}, RegionalJobs(1, 26), &serving));

  EXPECT_EQ(second.against_serving.at(0).rows(), 6);
}

TEST(StartFromTest, AFieldStartsFromAnotherSurvey) {
  const auto samples = [](size_t count) {
    Random random(count);
    std::vector<Line> lines(count);
    for (Line& line : lines) {
      line = {{"latitude", random.Uniform(52, 53)},
              {"longitude", random.Uniform(13, 14)},
              {"top_cm", 0.0},
              {"bottom_cm", 30.0},
              {"bulk_density_g_per_cm3", random.Uniform(0.88, 0.92)}};
    }
    return lines;
  };
  const TrainingSpec spec = {.task = "soil-properties", .learner = {"linear"}};
  const Trained survey = TrainedOn(
      {.task = "soil-properties", .learner = {"linear"}, .from_scratch = true}, samples(60));
  const auto error = [&](const Model& model) {
    return std::abs(Ask(model, With(samples(1)[0], {{"bulk_density_g_per_cm3",
                                                     kAbsent}}))["bulk_density_g_per_cm3"]
                        .value -
                    0.9);
  };

  EXPECT_LT(error(*ModelFrom(survey, spec, samples(2))), error(*ModelOf(spec, samples(2))) / 2);
  EXPECT_THAT(TrainFrom(TrainedOn(spec, samples(9)), spec, samples(2)),
              IsRefused("train it with from_scratch"));
}

TEST(StartFromTest, ASiteStartsFromAnotherNetworkOfStations) {
  // The soil runs 3 °C warmer than the built-in expects.
  const auto record = [](size_t count, const std::string& id) {
    std::vector<Line> days = Weather(count, {{"id", id}});
    const std::vector<double> general = Values(AskSite(Soil(), days));
    for (size_t day = 0; day < count; ++day) days[day][kSeedTemp] = general[day] + 3;
    return days;
  };
  std::vector<Line> stations;
  for (const char* id : {"a", "b", "c"})
    std::ranges::move(record(400, id), std::back_inserter(stations));
  const TrainingSpec spec = {.task = "soil-temperature", .learner = {"linear"}};
  const Trained network = TrainedOn(
      {.task = "soil-temperature", .learner = {"linear"}, .from_scratch = true}, stations);
  const auto error = [&](const Model& model) {
    return std::abs(Values(AskSite(model, Weather(200))).back() -
                    Values(AskSite(Soil(), Weather(200))).back() - 3);
  };
  std::vector<Line> month = record(30, "own");

  EXPECT_LT(error(*ModelFrom(network, spec, month)), error(*ModelOf(spec, month)) / 2);
  for (Line& day : month) day["soil_temp_50cm_c"] = day[kSeedTemp];
  EXPECT_THAT(TrainFrom(network, spec, month), IsRefused("it does not predict soil_temp_50cm_c"));
}

TEST(StartFromTest, SaysWhyItCannot) {
  const std::vector<Line> jobs = RegionalJobs(1, 9);
  const Trained region = TrainedOn({.task = "fuel"}, jobs);
  const Line pass = {{"implement", "chisel_plow"}, {"speed_km_per_h", 7.0}, {"draft_kn", 20.0}};

  EXPECT_THAT(TrainFrom(region, {.task = "fuel", .from_scratch = true}, jobs),
              IsRefused("from its rows alone"));
  EXPECT_THAT(TrainFrom(region, {.task = "fuel", .direct = true}, jobs),
              IsRefused("from its rows alone"));
  EXPECT_THAT(TrainFrom(region, {.task = "table", .targets = {"y"}}, PlaneRows(20)),
              IsRefused("from its rows alone"));
  EXPECT_THAT(TrainFrom(TrainedOn({.task = "fuel"}, SteadyJobs(10)), {.task = "fuel"}, jobs),
              IsRefused("trained without rated_power_kw"));
  EXPECT_THAT(TrainFrom({.file = Contents(SourcePath("tests/model/stored/1/fuel-2.furrow"))},
                        {.task = "fuel"}, jobs),
              IsRefused("an earlier release"));
  EXPECT_THAT(TrainOn({.task = "fuel", .start_from = "shared.region"}, jobs),
              IsRefused("only a service knows its models by name"));
  EXPECT_THAT(
      CheckStart(Must(MakeRecipe({.task = "traction"}, TableOfLines({pass}))), Builtin("traction")),
      IsRefused("corrects the equations"));
}

}  // namespace
}  // namespace furrow
