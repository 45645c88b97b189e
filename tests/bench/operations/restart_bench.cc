// Three replicas are restarted in turn under mixed, simulated load. The short run is one of the
// tests; `./dev stress` makes the long one, whose figures are in docs/reference/operations.md.

#include <iostream>

#include "cluster.h"
#include "engine/data/text.h"
#include "mixed_load.h"
#include "tests/support/telemetry/log_client.h"

namespace furrow {
namespace {

using testing::UnorderedElementsAreArray;

constexpr int kMachines = 12;

// To show what the retries are worth.
constexpr char kNoRetries[] = R"({"loadBalancingConfig": [{"round_robin": {}}]})";

size_t Occurrences(const std::string& text, const std::string& word) {
  size_t count = 0;
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

class RollingRestart {
 public:
  explicit RollingRestart(const std::vector<std::string>& flags) : cluster_(flags) {
    EXPECT_EQ(cluster_.replica(0).Train("m", kQuickSpec).state(), "succeeded");
  }

  void Run(int restarts) {
    Predictions predictions(channel_);
    Predictions unretried(cluster_.NewChannel(kNoRetries));
    Fleet fleet(channel_, kMachines);
    Training training(channel_, /*at_once=*/Cluster::kReplicas + 1);
    for (int i = 0; i < restarts; ++i) RestartWhenBusy(i % Cluster::kReplicas);
    std::cout << Format("  %d restarts, the slowest %.1f s from the signal until ready again\n",
                        restarts, slowest_.count());
    CheckPredictions(predictions.Finish(), unretried.Finish());
    CheckLogs(fleet.Finish(), fleet.breaks());
    CheckJobs(training.Finish(), training.calls());
  }

  size_t handed_back() const { return handed_back_; }

 private:
  void RestartWhenBusy(int index) {
    Await("a replica to have log streams, and every worker a job", [&] {
      const std::string scrape = cluster_.replica(index).Metrics();
      return MetricIn(scrape, "furrow_log_streams") >= 2 &&
             MetricIn(scrape, R"(furrow_jobs{state="running"})") == Cluster::kReplicas;
    });
    const auto start = std::chrono::steady_clock::now();
    const Outcome stopped = cluster_.Restart(index);
    slowest_ = std::max<decltype(slowest_)>(slowest_, std::chrono::steady_clock::now() - start);
    EXPECT_EQ(stopped.exit_code, 0) << stopped.err;
    handed_back_ += Occurrences(stopped.err, "handed_back");
  }

  static void CheckPredictions(const CallTally& retried, const CallTally& unretried) {
    EXPECT_GT(retried.ok(), 0);
    EXPECT_EQ(retried.failed(), 0) << retried.Failures();
    std::cout << Format("  predictions: %d answered and %d failed; without retries, %d and %d\n",
                        retried.ok(), retried.failed(), unretried.ok(), unretried.failed());
  }

  void CheckLogs(const std::list<Fleet::Job>& jobs, const CallTally& breaks) {
    std::vector<std::string> ids;
    size_t samples = 0;
    for (const Fleet::Job& job : jobs) {
      SCOPED_TRACE(job.opening);
      ASSERT_THAT(job.status, IsOk());
      v1::JobSummary unbroken = Must(LogClient(channel_).Run(job.opening, job.samples));
      unbroken.set_stored(job.summary.stored());
      EXPECT_EQ(job.summary.DebugString(), unbroken.DebugString());
      EXPECT_EQ(job.summary.records(), job.samples.size());
      ids.push_back(job.summary.job_id());
      samples += job.samples.size();
    }
    std::vector<std::string> stored = ExportedFleet().Column("id");
    std::ranges::sort(stored);
    std::ranges::sort(ids);
    EXPECT_EQ(stored, ids);
    EXPECT_GT(breaks.failed(), 0);
    std::cout << Format("  logs: %d jobs of %d samples, resumed %d times; %d rows stored\n",
                        jobs.size(), samples, breaks.failed(), stored.size());
  }

  Outcome ExportedFleet() {
    Outcome csv;
    EXPECT_THAT(
        cluster_.replica(0).connection().Receive(
            &TrainingStub::ExportDataset, Parse<v1::ExportDatasetRequest>("dataset: 'fleet'"),
            [&](const v1::Chunk& chunk) {
              csv.out += chunk.data();
              return absl::OkStatus();
            }),
        IsOk());
    return csv;
  }

  // Each request made one job, and each job one version.
  void CheckJobs(const std::vector<v1::Job>& jobs, const CallTally& calls) {
    EXPECT_EQ(calls.failed(), 0) << calls.Failures();
    std::vector<uint32_t> versions;
    std::vector<uint32_t> from_one;
    for (const v1::Job& job : jobs) {
      EXPECT_EQ(job.state(), "succeeded") << job.DebugString();
      versions.push_back(job.version());
      from_one.push_back(versions.size());
    }
    EXPECT_THAT(versions, UnorderedElementsAreArray(from_one));
    const v1::ListJobsResponse stored = Must(cluster_.replica(0).connection().List(
        &TrainingStub::ListJobs, Parse<v1::ListJobsRequest>("model: 'trained'")));
    EXPECT_EQ(stored.jobs_size(), jobs.size());
    std::cout << Format("  training: %d jobs asked for, %d in the store; %d handed back\n",
                        jobs.size(), stored.jobs_size(), handed_back_);
  }

  Cluster cluster_;
  SharedChannel channel_ = cluster_.NewChannel(Contents(Example("service-config.json")));
  std::chrono::duration<double> slowest_{};
  size_t handed_back_ = 0;
};

// At the default priority, jobs would hardly advance beside other tests.
TEST(RestartTest, NothingIsLostAsEachReplicaRestarts) {
  RollingRestart({"--drain-seconds", "1", "--job-threads", "1", "--job-nice", "0"})
      .Run(Cluster::kReplicas);
}

// Connections also reach their age, many times over.
TEST(RestartBench, NothingIsLostInTenRounds) {
  RollingRestart study({"--max-connection-age-seconds", "5"});
  study.Run(10 * Cluster::kReplicas);
  EXPECT_GT(study.handed_back(), 0);
}

}  // namespace
}  // namespace furrow
