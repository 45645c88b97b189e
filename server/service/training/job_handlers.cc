#include "server/service/training/job_handlers.h"

#include <google/protobuf/text_format.h>

#include "absl/time/clock.h"
#include "engine/study/study.h"
#include "furrow/server/store.pb.h"
#include "server/jobs/settle_spec.h"
#include "server/service/messages/fields.h"
#include "server/service/messages/limits.h"
#include "server/store/digest.h"

namespace furrow {
namespace {

constexpr std::chrono::milliseconds kWatchPause(150);

void DescribeProgress(const TrainingJob& job, v1::JobProgress* message) {
  message->set_fits_done(job.fits_done);
  message->set_fits_planned(job.fits_planned);
  if (job.state == job_state::kSucceeded) {
    message->set_stage("done");
    message->set_fraction(1);
    return;
  }
  stored::Progress progress;
  if (!progress.ParseFromString(job.progress)) return;
  message->set_stage(progress.stage());
  message->set_fraction(progress.fraction());
  if (progress.has_loss()) message->set_loss(progress.loss());
  if (job.fits_planned == 0) return;
  const TrainingProgress study = StudyProgress(job.fits_done, job.fits_planned);
  if (progress.stage().empty()) message->set_stage(study.stage);
  message->set_fraction(study.fraction);
}

void Describe(const TrainingJob& job, v1::Job* message) {
  message->set_id(job.id);
  message->set_model(job.model);
  message->set_task(job.dataset.task);
  message->set_dataset(job.dataset.name);
  message->set_dataset_rows(job.dataset.LiveRows());
  if (!job.spec.empty() && !message->mutable_spec()->ParseFromString(job.spec))
    message->clear_spec();
  message->set_promote_if_better(job.promote_if_better);
  message->set_creator(job.creator);
  message->set_state(job.state);
  DescribeProgress(job, message->mutable_progress());
  message->set_attempts(job.attempts);
  message->set_message(job.remark);
  // By this replica's clock, which is close enough for a remark.
  if (!job.lease.empty() && job.lease_end_ms < absl::ToUnixMillis(absl::Now())) {
    message->set_message("its worker stopped answering; it waits for another, or to be cancelled");
  }
  if (job.state == job_state::kFailed) {
    message->set_error_code(absl::StatusCodeToString(job.error_code));
  }
  message->set_version(job.version);
  message->set_promoted(job.promoted);
  *message->mutable_create_time() = ToTimestamp(job.create_ms);
  if (job.start_ms != 0) *message->mutable_start_time() = ToTimestamp(job.start_ms);
  if (job.end_ms != 0) *message->mutable_end_time() = ToTimestamp(job.end_ms);
}

// Each owner has ids of its own. No caller's id has a space, which keeps the three forms apart.
std::string StoredRequestId(const std::string& id, std::string_view owner) {
  if (id.empty()) return "none " + RandomHex(32);
  return owner == kAnyOwner ? id : Format("of %s %s", owner, id);
}

absl::StatusOr<TrainingJob> ToRecord(const ServiceContext& service, const Call& call,
                                     const v1::CreateJobRequest& request) {
  if (request.promote_if_better()) {
    RETURN_IF_ERROR(call.grant->Check(scope::kAdmin, "promote_if_better"));
  }
  RETURN_IF_ERROR(
      AboutField("model", service.registry.CheckWritable(request.model(), call.owner())));
  RETURN_IF_ERROR(AboutField("dataset", CheckDatasetName(request.dataset(), call.owner())));
  RETURN_IF_ERROR(CheckId("request_id", request.request_id()));
  RETURN_IF_ERROR(CheckSpecSize(request.spec()));
  // The text format sorts a map's entries, which the wire format leaves in any order.
  std::string text;
  google::protobuf::TextFormat::PrintToString(request, &text);
  return TrainingJob{.request_id = StoredRequestId(request.request_id(), call.owner()),
                     .request_digest = HexSha256(text),
                     .model = request.model(),
                     .promote_if_better = request.promote_if_better(),
                     .creator = call.Actor(),
                     .allowance = call.grant->allowance()};
}

absl::StatusOr<TrainingJob> Find(Store& store, const Call& call, const std::string& id) {
  RETURN_IF_ERROR(CheckId("id", id));
  return store.jobs.Get(id, call.owner());
}

}  // namespace

absl::Status CheckSpecSize(const v1::TrainingSpec& spec) {
  if (spec.ByteSizeLong() <= kMaxSpecBytes) return absl::OkStatus();
  return absl::InvalidArgumentError(Format("the spec is over %d KiB", kMaxSpecBytes >> 10));
}

absl::Status CreateJob(ServiceContext& service, Call& call, const v1::CreateJobRequest& request,
                       v1::Job* response) {
  Store& store = service.store;
  ASSIGN_OR_RETURN(TrainingJob asked, ToRecord(service, call, request));
  // First, as a retry must get its job even if the dataset has since been deleted.
  ASSIGN_OR_RETURN(std::optional<TrainingJob> job, store.jobs.FindRequest(asked));
  if (!job) {
    ASSIGN_OR_RETURN(asked.dataset, store.datasets.Get(request.dataset()));
    const absl::StatusOr<v1::TrainingSpec> spec =
        SettleSpec(service.registry, call.owner(), asked.dataset, request.spec());
    RETURN_IF_ERROR(AboutField("spec", spec.status()));
    asked.spec = spec->SerializeAsString();
    ASSIGN_OR_RETURN(job, store.jobs.Create(asked, service.max_queued_jobs));
  }
  Describe(*job, response);
  return absl::OkStatus();
}

absl::Status GetJob(ServiceContext& service, Call& call, const v1::GetJobRequest& request,
                    v1::Job* response) {
  ASSIGN_OR_RETURN(const TrainingJob job, Find(service.store, call, request.id()));
  Describe(job, response);
  return absl::OkStatus();
}

absl::Status ListJobs(ServiceContext& service, Call& call, const v1::ListJobsRequest& request,
                      v1::ListJobsResponse* response) {
  ASSIGN_OR_RETURN(const size_t size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(const int64_t before, NumberBefore(request.page_token()));
  if (!request.model().empty()) RETURN_IF_ERROR(CheckModelName(request.model(), call.owner()));
  ASSIGN_OR_RETURN(std::vector<TrainingJob> page,
                   service.store.jobs.List(request.model(), before, size + 1, call.owner()));
  response->set_next_page_token(
      EndPage(page, size, [](const TrainingJob& last) { return std::to_string(last.position); }));
  for (const TrainingJob& job : page) Describe(job, response->add_jobs());
  return absl::OkStatus();
}

absl::Status CancelJob(ServiceContext& service, Call& call, const v1::CancelJobRequest& request,
                       v1::Job* response) {
  RETURN_IF_ERROR(Find(service.store, call, request.id()).status());
  ASSIGN_OR_RETURN(const TrainingJob job, service.store.jobs.Cancel(request.id(), call.Actor()));
  Describe(job, response);
  return absl::OkStatus();
}

absl::Status WatchJob(ServiceContext& service, Call& call, const v1::WatchJobRequest& request,
                      Stream& stream) {
  std::string sent;
  while (true) {
    ASSIGN_OR_RETURN(const TrainingJob job, Find(service.store, call, request.id()));
    // Whoever hears of a promotion here may ask this replica for the model next.
    if (job.promoted) service.registry.stored().Refresh(job.model).IgnoreError();
    v1::Job message;
    Describe(job, &message);
    const std::string news = Format("%s %d %d %s %s", job.state, job.attempts, job.fits_done,
                                    message.message(), job.progress);
    if (std::exchange(sent, news) != news) RETURN_IF_ERROR(stream.Write(message));
    if (job.ended()) return absl::OkStatus();
    RETURN_IF_ERROR(stream.Pause(kWatchPause));
  }
}

}  // namespace furrow
