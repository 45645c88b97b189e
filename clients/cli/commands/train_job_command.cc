#include <atomic>
#include <csignal>
#include <iostream>

#include "clients/cli/io/input.h"
#include "clients/cli/io/output.h"
#include "clients/cli/io/training_input.h"
#include "clients/cli/remote/upload.h"
#include "clients/cli/reports/job_report.h"
#include "engine/data/text.h"
#include "engine/model/artifact_file.h"
#include "server/store/digest.h"
#include "server/threads/periodic.h"

namespace furrow {
namespace {

std::atomic<bool> interrupted = false;

// The same files, read the same way, get the same dataset, so training again stores nothing twice.
std::string DatasetNameFor(const std::string& model, const v1::UploadHeader& header,
                           const std::vector<NamedBytes>& files) {
  constexpr size_t kMostNameLetters = 50;
  constexpr size_t kDigits = 12;
  std::string digests = header.task() + Sha256(header.read().SerializeAsString());
  for (const NamedBytes& file : files) digests += Sha256(file.bytes);
  const size_t after_owner = model.find('.') + 1;  // 0 if there is none
  return Format("%s-%s", model.substr(0, after_owner + kMostNameLetters),
                HexSha256(digests).substr(0, kDigits));
}

struct TrainingDataset {
  std::string name;
  bool made_for_this_job = false;
};

absl::StatusOr<TrainingDataset> CheckDataset(const Connection& connection,
                                             const TrainFlags& flags) {
  v1::GetDatasetRequest request;
  request.set_dataset(flags.dataset);
  v1::Dataset dataset;
  RETURN_IF_ERROR(connection.Call(&TrainingStub::GetDataset, request, &dataset));
  if (dataset.task() == flags.task) return TrainingDataset{flags.dataset};
  return absl::InvalidArgumentError(
      Format("dataset %s is for %s, not %s", flags.dataset, dataset.task(), Quoted(flags.task)));
}

absl::StatusOr<TrainingDataset> UploadRows(const Connection& connection, const TrainFlags& flags,
                                           const v1::TrainingSpec& spec) {
  ASSIGN_OR_RETURN(std::vector<NamedBytes> files, LoadFiles(flags.files));
  // The request's id is the job's alone: a new job on the same files must not add them again.
  v1::UploadDatasetRequest opening =
      UploadOpening({.dataset = flags.dataset, .task = flags.task, .read = flags.read}, files);
  v1::UploadHeader& header = *opening.mutable_header();
  const bool named = !header.dataset().empty();
  if (!named) header.set_dataset(DatasetNameFor(flags.name, header, files));
  v1::ReadSettings& read = *header.mutable_read();
  *read.mutable_number_columns() = spec.targets();
  *read.mutable_mixed_columns() = spec.ignore();
  for (const std::string& split : {spec.group(), spec.folds()}) read.add_mixed_columns(split);
  ASSIGN_OR_RETURN(const auto uploaded, UploadFiles(connection, opening, std::move(files)));
  Tell("note", Summary(uploaded));
  return TrainingDataset{header.dataset(), !named && uploaded.rows_added() > 0};
}

absl::StatusOr<v1::Job> StartJob(const Connection& connection, const TrainFlags& flags) {
  v1::CreateJobRequest request;
  ASSIGN_OR_RETURN(*request.mutable_spec(), ReadSpec(flags));
  if (request.spec().start_from().ends_with(kArtifactExtension)) {
    return absl::InvalidArgumentError(
        "a job cannot start from a file; import the model and give its name, or train with "
        "--output");
  }
  ASSIGN_OR_RETURN(const TrainingDataset dataset,
                   flags.files.empty() ? CheckDataset(connection, flags)
                                       : UploadRows(connection, flags, request.spec()));
  request.set_model(flags.name);
  request.set_dataset(dataset.name);
  request.set_promote_if_better(flags.promote_if_better);
  request.set_request_id(flags.request_id);
  v1::Job job;
  absl::Status status = connection.Call(&TrainingStub::CreateJob, request, &job);
  if (status.ok()) return job;
  if (dataset.made_for_this_job) {
    v1::DeleteDatasetRequest unused;
    unused.set_dataset(dataset.name);
    google::protobuf::Empty done;
    connection.Call(&TrainingStub::DeleteDataset, unused, &done).IgnoreError();
  }
  return status;
}

// Ctrl-C cancels a job that this process runs. Left in the store, it would be run by whichever
// service starts next.
std::jthread RunHere(const Connection& connection, const v1::Job& job, const JobLimits& limits) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(signal, [](int received) {
      interrupted = true;
      std::signal(received, SIG_DFL);
    });
  }
  // A worker runs one of a study's fits at a time.
  const size_t workers = job.spec().has_study() ? limits.threads : 1;
  for (size_t i = 0; i < workers; ++i) {
    connection.own_server()->AddWorker(
        {.limits = limits, .workers = workers, .only_job = job.id()});
  }
  return Periodically(std::chrono::milliseconds(50), [&connection, id = job.id()] {
    if (!interrupted.exchange(false)) return;
    v1::CancelJobRequest request;
    request.set_id(id);
    v1::Job cancelled;
    connection.Call(&TrainingStub::CancelJob, request, &cancelled).IgnoreError();
  });
}

}  // namespace

absl::Status RunTrainAsJob(const TrainFlags& flags, const ServiceFlags& service,
                           OutputFormat format) {
  RETURN_IF_ERROR(CheckModelName(flags.name));
  if (flags.no_wait && service.server.empty()) {
    return absl::InvalidArgumentError(
        "--no-wait needs --server, since without one the job runs inside this command");
  }
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(service));
  ASSIGN_OR_RETURN(const v1::Job started, StartJob(connection, flags));
  if (flags.no_wait) {
    WriteLineOrJson(started.id(), started, format, std::cout);
    return absl::OkStatus();
  }
  Tell("job", started.id());
  std::jthread canceller;
  if (connection.own_server() != nullptr) canceller = RunHere(connection, started, flags.limits);
  ASSIGN_OR_RETURN(const v1::Job ended, AwaitJob(connection, started.id()));
  return WriteJobResult(connection, ended, format, flags.report);
}

}  // namespace furrow
