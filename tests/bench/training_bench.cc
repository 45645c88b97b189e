// Measures the figures of docs/reference/training.md on real processes, and prints them. `./dev
// measure` runs it; the tests do not, as most of these are times.

#include <algorithm>
#include <iostream>

#include "engine/data/text.h"
#include "engine/stats/random.h"
#include "tests/support/program/replica.h"

namespace furrow {
namespace {

constexpr int kTries = 20;

template <typename Work>
double Seconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int64_t Mib(pid_t pid, const std::string& key) { return ProcNumber(pid, "status", key) / 1024; }

std::string SimulatedCsv(int rows, int inputs) {
  Random random(1);
  std::string csv;
  for (int i = 0; i < inputs; ++i) csv += Format("x%d,", i);
  csv += "y\n";
  std::vector<double> x(inputs);
  for (int row = 0; row < rows; ++row) {
    for (double& value : x) csv += Format("%.4f,", value = 200 * random.Uniform());
    csv += Format("%.4f\n",
                  2 * x[0] + 40 * std::sin(x[1] / 30) + x[2] * x[3] / 100 + random.Uniform());
  }
  return csv;
}

class TrainingBench : public testing::TestWithParam<const char*> {
 protected:
  static void Print(const std::string& figures) {
    std::cout << "  " << GetParam() << ": " << figures << '\n';
  }

  StorePlace place_{GetParam()};
  Replica replica_{place_.location()};
  pid_t pid_ = replica_.process().pid();
};

INSTANTIATE_TEST_SUITE_P(Both, TrainingBench, kBothStores, StoreKind);

TEST_P(TrainingBench, AnotherReplicaFollowsAPromotion) {
  replica_.Train("m", kQuickSpec);
  replica_.Train("m", kQuickSpec);
  const Replica other(place_.location(), {"--workers", "0"});
  const Load load(other, "m");
  double slowest = 0;
  for (uint32_t i = 0; i < kTries; ++i) {
    const uint32_t version = 2 - i % 2;
    slowest =
        std::max(slowest, Seconds([&] {
                   Must(replica_.Call(&ModelStub::PromoteModel, Format("model: 'm@%d'", version)));
                   Await("it to follow", [&] { return Must(other.Serving("m")) == version; });
                 }));
  }
  Print(Format("%.2f s at the slowest", slowest));
  EXPECT_EQ(load.failed(), 0);
}

TEST_P(TrainingBench, ACancelledJobsProcessEnds) {
  double slowest = 0;
  for (int i = 0; i < kTries; ++i) {
    const std::string id = replica_.StartJob("m", kEndlessSpec);
    const pid_t child = replica_.AwaitFitting(id);
    slowest = std::max(slowest, Seconds([&] {
                         Must(replica_.Call(&TrainingStub::CancelJob, "id: '" + id + "'"));
                         Await("it to end", [&] { return Mib(child, "VmRSS:") == 0; });
                       }));
  }
  Print(Format("%.2f s at the slowest", slowest));
}

TEST_P(TrainingBench, AMillionRowsOfTwentyColumns) {
  const std::string csv = SimulatedCsv(1000000, 19);
  const double uploading = Seconds([&] { Must(replica_.Upload("plane", csv)); });
  const int64_t upload_mib = Mib(pid_, "VmHWM:");
  int64_t job_mib = 0;
  const std::string id = replica_.StartJob("m", "targets: 'y'");
  const double training = Seconds([&] {
    const pid_t child = replica_.AwaitFitting(id);
    Await("the job", [&] {
      job_mib = std::max(job_mib, Mib(child, "VmHWM:"));
      return Mib(child, "VmRSS:") == 0;
    });
  });
  Print(Format(
      "uploaded in %.0f s and %d MiB; trained in %.0f s and %d MiB; the service then held %d",
      uploading, upload_mib, training, job_mib, Mib(pid_, "VmRSS:")));
  EXPECT_EQ(replica_.Finish(id).state(), "succeeded");
  EXPECT_LT((upload_mib + job_mib) << 20, 2e9);
}

TEST_P(TrainingBench, TenThousandModelsAreEachCalledOnce) {
  constexpr int kModels = 10000;
  replica_.Train("m", kWideSpec);
  const auto store = place_.Open();
  CopyModel(*store, "m", kModels);
  const double seconds = Seconds([&] {
    for (int i = 1; i <= kModels; ++i) ASSERT_THAT(replica_.Serving(Format("m%d", i)), IsOk());
  });
  Print(Format("%.1f ms for each first call; %d MiB at the most; %d lines of metrics",
               1000 * seconds / kModels, Mib(pid_, "VmHWM:"),
               std::ranges::count(replica_.Metrics(), '\n')));
}

}  // namespace
}  // namespace furrow
