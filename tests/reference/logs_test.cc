#include <map>

#include "engine/logs/files/read.h"
#include "engine/logs/summarizer.h"
#include "held_out.h"
#include "tests/support/matchers.h"
#include "tests/support/paths.h"

namespace furrow {
namespace {

using logs::Correction;
using logs::JobLog;
using logs::Sample;
using logs::Summary;

using LogsReferenceTest = ReferenceTest;

std::vector<JobLog> Jobs(const std::string& path) {
  return Must(logs::ReadLogs(Must(logs::FindLogFiles({ReferencePath("logs/" + path)})), {})).jobs;
}

std::vector<JobLog> Harvester() { return Jobs("cci-harvester/TASKDATA"); }

Summary Summarize(const JobLog& job) {
  logs::Summarizer summarizer(job.facts);
  summarizer.AddEarlier(job.records - std::ssize(job.samples), job.corrections);
  for (const Sample& sample : job.samples) summarizer.Add(sample);
  return summarizer.Summarize();
}

// The sum of a column over a job's lines.
double SumFor(const Table& table, const std::string& key, const JobLog& job, const char* name) {
  double sum = 0;
  for (size_t line = 0; line < table.size(); ++line) {
    if (table.Find(key)->TextAt(line) == job.facts.job_id) sum += table.Get<double>(name)[line];
  }
  return sum;
}

Table ReadCsv(const std::string& path) {
  return Must(ReadTables(std::array{Must(LoadFile(ReferencePath(path)))}, {})).table;
}

TEST_F(LogsReferenceTest, EveryJobHasItsLogsRecordsTimeAndDistance) {
  double worst_pct = 0;
  for (const std::string path :
       {"cci-harvester/TASKDATA", "agco-microtrak/Agco-MicroTrak.zip", "krone-road/TASKDATA.zip",
        "kverneland-mac-zip/MultiSubFolderAndMac.zip", "topcon-external-files/AFE.zip"}) {
    const Table expected = ReadCsv("logs/" + path.substr(0, path.find('/')) + "/expected.csv");
    const double copies = path.starts_with("topcon") ? 3 : 1;
    for (const JobLog& job : Jobs(path)) {
      SCOPED_TRACE(path + " " + job.facts.job_id);
      const Summary summary = Summarize(job);
      const double meters = SumFor(expected, "task", job, "distance_nojumps_m") / copies;
      EXPECT_EQ(summary.records, SumFor(expected, "task", job, "records"));
      EXPECT_NEAR(summary.all.total.seconds, SumFor(expected, "task", job, "duration_s") / copies,
                  0.001);
      EXPECT_NEAR(summary.all.total.meters, meters, std::max(20.0, 0.02 * meters));
      EXPECT_EQ(summary.sensor_fault, "");
      worst_pct = std::max(worst_pct, 100 * std::abs(summary.all.total.meters / meters - 1));
    }
  }
  Figure("largest difference in distance from expected.csv", worst_pct);
}

TEST_F(LogsReferenceTest, EachKnownFaultGetsItsRightAnswer) {
  const std::vector<JobLog> harvester = Harvester();
  JobLog tsk17 =
      *std::ranges::find(harvester, "TSK17", [](const JobLog& job) { return job.facts.job_id; });
  const Summary phantom = Summarize(tsk17);
  tsk17.corrections.as_logged = true;
  EXPECT_NEAR(Summarize(tsk17).fuel_l, 45.628, 0.001);
  EXPECT_NEAR(Summarize(tsk17).all.total.meters, 2459.22, 0.001 * 2459.22);
  const Summary road = Summarize(Jobs("krone-road/TASKDATA.zip").at(0));
  const Summary copies = Summarize(Jobs("topcon-external-files/AFE.zip").at(0));
  const Summary far_fix = Summarize(Jobs("kverneland-mac-zip/MultiSubFolderAndMac.zip").at(0));
  const Summary no_fix = Summarize(Jobs("agco-microtrak/Agco-MicroTrak.zip").at(0));

  EXPECT_NEAR(Figure("TSK17's liters", phantom.fuel_l), 26.5, 0.5);
  EXPECT_EQ(phantom.corrections[Correction::kImpossibleFuelRate], 14);
  EXPECT_EQ(std::ranges::count(phantom.warnings, code::kFuelCorrected, &Problem::code), 1);
  EXPECT_EQ(road.fuel_l, 35);
  EXPECT_LE(copies.all.total.meters, 464);
  EXPECT_GT(copies.corrections[Correction::kOverlappingCopy], 0);
  EXPECT_NEAR(far_fix.all.total.meters, 161, 3);
  EXPECT_EQ(far_fix.corrections[Correction::kPositionJump], 1);
  EXPECT_GT(no_fix.corrections[Correction::kNoFix], 0);
}

// This gauge swings by 70 L on hills, in a drive that burned 35.
TEST_F(LogsReferenceTest, ARealGaugesSwingsAreNoRefuelingAndNoTrainingRow) {
  JobLog road = Jobs("krone-road/TASKDATA.zip").at(0);
  for (Sample& sample : road.samples)
    sample.fuel_counter_l = sample.fuel_l_per_h = logs::kNoReading;
  const Summary summary = Summarize(road);

  EXPECT_EQ(summary.corrections[Correction::kRefueling], 0);
  EXPECT_NEAR(Figure("liters by the gauge", summary.fuel_l), 35, summary.fuel_resolution_l);
  EXPECT_EQ(summary.sensor_fault, code::kFuelTooCoarse);
}

TEST_F(LogsReferenceTest, TheHarvestersJobsMatchTheirReferenceSummary) {
  const Table expected = ReadCsv("fuel/harvester-jobs.csv");
  const std::vector<JobLog> jobs = Harvester();
  std::map<std::string, double> worst_pct;
  for (const JobLog& job : jobs) {
    const Summary summary = Summarize(job);
    for (const auto& [name, value] : {std::pair{"fuel_l", summary.fuel_l},
                                      {"traveled_distance_m", summary.all.total.meters},
                                      {"working_time_s", summary.all.working.seconds},
                                      {"working_distance_m", summary.all.working.meters}}) {
      const double off_pct = 100 * std::abs(value / SumFor(expected, "id", job, name) - 1);
      if (!(off_pct <= worst_pct[name])) worst_pct[name] = off_pct;
      ASSERT_FALSE(std::isnan(off_pct)) << job.facts.job_id << name;
    }
  }

  EXPECT_EQ(jobs.size(), 19);
  for (const auto& [name, pct] : worst_pct) {
    EXPECT_LE(Figure("largest difference in " + name, pct), name.starts_with("working") ? 5 : 3);
  }
}

// Meters by what the work-state signal said, and by whether the track's shape agreed.
struct Labels {
  std::array<double, 2> meters{};
  std::array<double, 2> right_m{};
  double job_error_m = 0;

  void Add(const JobLog& job) {
    JobLog bare;
    std::map<int64_t, bool> worked_until;
    bool working = false;
    for (const Sample& sample : job.samples) {
      worked_until[sample.time_ms] = working;
      working = sample.working.value_or(working);
      bare.samples.push_back(
          {.time_ms = sample.time_ms, .latitude = sample.latitude, .longitude = sample.longitude});
    }
    const logs::Track track = logs::Summarizer::TrackOf(bare.samples);
    for (const auto& [activity, fixes] : track.Lines()) {
      for (size_t i = 1; i < fixes.size(); ++i) {
        const double step_m = logs::Between(fixes[i - 1].position, fixes[i].position).Length();
        const bool worked = worked_until.at(fixes[i].time_ms);
        meters[worked ? 1 : 0] += step_m;
        if (worked == (activity == logs::Activity::kWorking)) right_m[worked ? 1 : 0] += step_m;
      }
    }
    job_error_m += std::abs(Summarize(bare).all.working.meters - Summarize(job).all.working.meters);
  }
};

TEST_F(LogsReferenceTest, TimesAndPositionsAloneTellTheWork) {
  Labels field;
  for (const JobLog& job : Harvester()) field.Add(job);
  Labels road;
  road.Add(Jobs("krone-road/TASKDATA.zip").at(0));

  EXPECT_GE(Figure("working meters right", 100 * field.right_m[1] / field.meters[1]), 85);
  EXPECT_GE(Figure("other meters right", 100 * field.right_m[0] / field.meters[0]), 85);
  EXPECT_LE(Figure("error in working distance", 100 * field.job_error_m / field.meters[1]), 8);
  EXPECT_GE(Figure("road meters right", 100 * road.right_m[0] / road.meters[0]), 99);
}

}  // namespace
}  // namespace furrow
