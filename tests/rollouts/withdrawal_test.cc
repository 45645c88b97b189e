#include <iostream>

#include "furrow/v1/fleet_service.grpc.pb.h"
#include "rollout_fixture.h"
#include "server/rollouts/tally.h"
#include "server/telemetry/sample_codec.h"

// All jobs here are simulated.
namespace furrow {
namespace {

using testing::HasSubstr;

double JobThirst(Random& random) { return std::exp(kJobScatter * Noise(random)); }

// Logs jobs of ten machines, each beside a prediction, until the canary is withdrawn. Any call that
// fails throws. Returns how many it took, or 0.
int JobsUntilWithdrawn(std::span<const TrialReplica* const> replicas, const std::string& name,
                       uint64_t seed, int most_jobs) {
  Random random(seed);
  for (int job = 1; job <= most_jobs; ++job) {
    const TrialReplica& replica = *replicas[job % replicas.size()];
    const std::string machine = Format("t%d", job % 10);
    replica.VersionFor(machine, name);
    replica.LogJob(machine, job, JobThirst(random), name);
    if (job % 5 == 0 && replica.Rollout(name).state() == "withdrawn") return job;
  }
  return 0;
}

TEST_P(RolloutTest, ACanaryThirtyPercentOffIsWithdrawnOnEveryReplica) {
  PublishPair(1.3);
  Must(Start("model: 'farm@2' percent: 30"));
  const auto other = Another();
  EXPECT_GT(
      JobsUntilWithdrawn(std::array<const TrialReplica*, 2>{&one_, other.get()}, "farm", 1, 100),
      0);

  const v1::Change line = LatestChange();
  EXPECT_EQ(line.action(), "withdraw");
  EXPECT_THAT(line.note(), HasSubstr("its mean absolute error is"));
  const v1::Rollout rollout = one_.Rollout();
  EXPECT_EQ(rollout.worse(), line.note());
  EXPECT_GT(rollout.candidate().scores(0).bias(), 2 * std::abs(rollout.serving().scores(0).bias()));
  EXPECT_LT(rollout.candidate().scores(0).coverage_pct(),
            rollout.serving().scores(0).coverage_pct());
  for (int machine = 0; machine < 10; ++machine) {
    Await("the serving version", [&] {
      const std::string id = Format("t%d", machine);
      return one_.VersionFor(id) == 1 && other->VersionFor(id) == 1;
    });
  }
}

TEST_P(RolloutTest, TruthsAreSummedOverReplicasAndARepeatedJobCountsOnce) {
  PublishPair(1);
  Must(Start("model: 'farm@2'"));
  const auto other = Another();
  for (const int job : {1, 2, 3}) one_.LogJob("t1", job);
  for (const int job : {3, 4}) other->LogJob("t1", job);
  other->Rollout();
  const v1::Rollout rollout = one_.Rollout();
  EXPECT_EQ(rollout.serving().answered_calls(), 5);
  EXPECT_EQ(rollout.candidate().scores(0).truths(), 4);
}

TEST_P(SqliteRolloutTest, AWorseShadowIsNamedAndMayNotBecomeACanary) {
  PublishPair(0.7);
  Must(Start("model: 'farm@2'"));
  EXPECT_EQ(JobsUntilWithdrawn(std::array<const TrialReplica*, 1>{&one_}, "farm", 1, 60), 0);
  EXPECT_THAT(one_.Rollout().worse(), HasSubstr("fuel_l"));
  EXPECT_THAT(Start("model: 'farm@2' percent: 5"),
              StatusIs(absl::StatusCode::kFailedPrecondition, HasSubstr("clearly worse")));
}

TEST_P(SqliteRolloutTest, AFleetsJobsUseTheCanaryAndJudgeIt) {
  using Fleets = v1::FleetService::Stub;
  PublishPair(1.5);
  Must(Start("model: 'farm@2' percent: 100"));
  v1::IngestSamplesRequest batch;
  batch.set_fleet("farm");
  for (int machine = 0; machine < 20; ++machine) {
    for (const logs::Sample& sample : Machine(10'000).Field(8).Log()) {
      WriteSample(sample, batch.add_samples());
      batch.mutable_samples()->rbegin()->set_machine_id(Format("t%d", machine));
    }
  }
  Must(one_.Call(&Fleets::IngestSamples, batch.DebugString()));
  Must(one_.Call(&Fleets::FinishJobs, "fleet: 'farm'"));
  one_.server->AddFleetWorker();
  Await("the withdrawal", [&] { return one_.Rollout().state() == "withdrawn"; });
  EXPECT_EQ(
      Must(one_.Call(&Fleets::ListFieldJobs, "fleet: 'farm'")).jobs(0).summary().model().version(),
      2);
}

// Each trial trains its own two models, so an equal one is equal only as far as 40 jobs can make
// it.
TEST_P(SqliteRolloutTest, OfAHundredCanariesTheEqualOnesStayAndThoseThirtyPercentOffGo) {
  const std::array<const TrialReplica*, 1> replicas = {&one_};
  int equal_withdrawn = 0;
  std::vector<int> jobs_taken;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const std::string name = Format("farm%d", seed);
    Publish(FuelModel(1, 1000 + seed), name);
    Publish(FuelModel(1, 2000 + seed), name);
    Publish(FuelModel(seed % 2 == 0 ? 1.3 : 0.7, 3000 + seed), name);
    Must(Start(Format("model: '%s@2' percent: 20", name)));
    equal_withdrawn += JobsUntilWithdrawn(replicas, name, seed, 100) > 0 ? 1 : 0;
    Must(one_.Call(&Models::StopRollout, Format("name: '%s'", name)));
    Must(Start(Format("model: '%s@3' percent: 20", name)));
    jobs_taken.push_back(JobsUntilWithdrawn(replicas, name, seed, 100));
  }
  std::ranges::sort(jobs_taken);
  std::cout << Format(
      "%d equal ones were withdrawn; the others after %d jobs at the median, and "
      "%d at most\n",
      equal_withdrawn, jobs_taken[50], jobs_taken.back());
  EXPECT_LE(equal_withdrawn, 5);
  EXPECT_GT(jobs_taken.front(), 0);
}

// Truths of 0 with independent errors, inside intervals that cover 90% at a scatter of 1.
std::string VerdictOn(uint64_t seed, int truths, double candidate_scatter, double candidate_width) {
  Random random(seed);
  const auto truth = [&](double scatter, double width) {
    const double value = scatter * Noise(random);
    return std::array{Truth{"fuel_l", 0, {value, value - 1.645 * width, value + 1.645 * width}}};
  };
  Tally sum;
  for (int i = 0; i < truths; ++i) {
    const auto serving = truth(1, 1);
    AddTally(TallyOfTruths(serving, truth(candidate_scatter, candidate_width)), sum);
    if (std::string reason = WhyWorse(sum); !reason.empty()) return reason;
  }
  return "";
}

TEST(VerdictTest, LookingAfterEveryTruthRaisesFewFalseAlarmsWithUnrelatedErrors) {
  int alarms = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) alarms += VerdictOn(seed, 300, 1, 1).empty() ? 0 : 1;
  EXPECT_LE(alarms, 3);
}

TEST(VerdictTest, ANoisierCandidateAndAnOverconfidentOneAreWorse) {
  EXPECT_THAT(VerdictOn(1, 300, 2, 2), HasSubstr("mean absolute error"));
  EXPECT_THAT(VerdictOn(1, 300, 1, 0.3), HasSubstr("inside its interval"));
}

}  // namespace
}  // namespace furrow
