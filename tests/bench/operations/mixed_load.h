#pragma once

#include <grpcpp/channel.h>

#include <list>
#include <thread>
#include <vector>

#include "furrow/v1/job_summary.pb.h"
#include "furrow/v1/training_service.pb.h"
#include "tally.h"
#include "tests/support/machine/machine.h"

// Three kinds of client, which recover from errors only as the manual says. Each works on threads
// of its own from its construction until Finish.

namespace furrow {

using SharedChannel = std::shared_ptr<grpc::Channel>;

// Calls of one row, calls of over 8 KiB, and calls to the stored table model "m", which a new
// replica must load first. Any retries are the channel's.
class Predictions {
 public:
  explicit Predictions(const SharedChannel& channel);

  const CallTally& Finish();

 private:
  CallTally calls_;
  std::vector<std::jthread> threads_;
};

// Machines that each stream one job after another into the dataset "fleet", and resume.
class Fleet {
 public:
  struct Job {
    std::string opening;  // in Protobuf's text format, without the dataset
    Samples samples;
    absl::Status status;
    v1::JobSummary summary;
  };

  Fleet(SharedChannel channel, int machines);

  // Lets each machine end its job.
  const std::list<Job>& Finish();

  // The endings of streams that had to be resumed.
  const CallTally& breaks() const { return breaks_; }

 private:
  Job& NewJob(int machine);
  void Stream(Job& job);

  SharedChannel channel_;
  CallTally breaks_;
  std::mutex mutex_;
  std::list<Job> jobs_;  // guarded by mutex_
  std::vector<std::jthread> threads_;
};

// Keeps `at_once` jobs for the model "trained" queued or running, on the dataset "plane".
class Training {
 public:
  Training(SharedChannel channel, int at_once);

  // Each job once it has ended.
  const std::vector<v1::Job>& Finish();

  const CallTally& calls() const { return calls_; }

 private:
  void RunJob(const std::string& request_id);

  SharedChannel channel_;
  CallTally calls_;
  std::mutex mutex_;
  std::vector<v1::Job> jobs_;  // guarded by mutex_
  std::vector<std::jthread> threads_;
};

}  // namespace furrow
