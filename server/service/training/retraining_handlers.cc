#include "server/service/training/retraining_handlers.h"

#include "server/jobs/settle_spec.h"
#include "server/service/messages/fields.h"
#include "server/service/training/job_handlers.h"
#include "server/store/followers.h"

namespace furrow {
namespace {

// Far more than a dataset can hold, and far from where a count would overflow.
constexpr uint64_t kMostEveryRows = 1'000'000'000;

void DescribeFollower(const Follower& follower, v1::Retraining* message) {
  message->set_name(follower.name);
  message->set_dataset(follower.dataset);
  message->set_every_rows(follower.every_rows);
  if (!message->mutable_spec()->ParseFromString(follower.spec)) message->clear_spec();
  message->set_changed_rows(follower.changed_rows);
  message->set_last_job(follower.last_job_id);
  message->set_error(follower.error);
}

// The defaults if no job that the owner can see made the name's default version.
absl::StatusOr<v1::TrainingSpec> ServingSpec(Store& store, const std::string& name,
                                             std::string_view owner) {
  v1::TrainingSpec spec;
  ASSIGN_OR_RETURN(const Aliases aliases, store.aliases.Of(name));
  ASSIGN_OR_RETURN(const auto version, store.versions.Find(name, TargetOf(aliases, kDefaultAlias)));
  if (!version) return spec;
  const absl::StatusOr<TrainingJob> job = store.jobs.Get(version->job_id, owner);
  if (absl::IsNotFound(job.status())) return spec;
  RETURN_IF_ERROR(job.status());
  if (spec.ParseFromString(job->spec)) return spec;
  return absl::DataLossError(Format("the spec of %s is damaged; give one", job->id));
}

absl::Status CheckNotCircular(const std::string& name, const v1::TrainingSpec& spec) {
  const ModelRef start = ParseModelRef(spec.start_from()).value_or(ModelRef());
  if (start.name != name || start.version) return absl::OkStatus();
  return absl::InvalidArgumentError(
      Format("%s cannot start from its own alias at each retraining, as it would learn the same "
             "rows again and again; name a version, or another model",
             name));
}

}  // namespace

absl::Status SetRetraining(ServiceContext& service, Call& call,
                           const v1::SetRetrainingRequest& request, v1::Retraining* response) {
  Store& store = service.store;
  RETURN_IF_ERROR(AboutField("name", service.registry.CheckWritable(request.name(), call.owner())));
  RETURN_IF_ERROR(AboutField("dataset", CheckDatasetName(request.dataset(), call.owner())));
  if (request.every_rows() < 1 || request.every_rows() > kMostEveryRows) {
    return BadField(code::kOutOfRange, "every_rows",
                    Format("is %d; expected 1 to %d.", request.every_rows(), kMostEveryRows));
  }
  RETURN_IF_ERROR(CheckSpecSize(request.spec()));
  ASSIGN_OR_RETURN(const DatasetRecord dataset, store.datasets.Get(request.dataset()));
  v1::TrainingSpec spec = request.spec();
  if (!request.has_spec()) {
    ASSIGN_OR_RETURN(spec, ServingSpec(store, request.name(), call.owner()));
  }
  // The built-in's version would be gone after an upgrade.
  if (spec.start_from().starts_with(dataset.task + "@")) spec.set_start_from(dataset.task);
  RETURN_IF_ERROR(AboutField("spec", CheckNotCircular(request.name(), spec)));
  // It is kept unsettled, so that each job starts from what an alias means then.
  RETURN_IF_ERROR(
      AboutField("spec", SettleSpec(service.registry, call.owner(), dataset, spec).status()));
  const Follower asked{.name = request.name(),
                       .dataset = request.dataset(),
                       .every_rows = static_cast<int64_t>(request.every_rows()),
                       .spec = spec.SerializeAsString(),
                       .creator = call.Actor(),
                       .allowance = call.grant->allowance()};
  ASSIGN_OR_RETURN(const Follower follower, FollowerStore(store.database).Set(asked));
  DescribeFollower(follower, response);
  return absl::OkStatus();
}

absl::Status GetRetraining(ServiceContext& service, Call& call,
                           const v1::GetRetrainingRequest& request, v1::Retraining* response) {
  RETURN_IF_ERROR(AboutField("name", CheckModelName(request.name(), call.owner())));
  ASSIGN_OR_RETURN(const Follower follower,
                   FollowerStore(service.store.database).Get(request.name(), call.owner()));
  DescribeFollower(follower, response);
  return absl::OkStatus();
}

absl::Status StopRetraining(ServiceContext& service, Call& call,
                            const v1::StopRetrainingRequest& request,
                            google::protobuf::Empty* /*response*/) {
  RETURN_IF_ERROR(AboutField("name", service.registry.CheckWritable(request.name(), call.owner())));
  return FollowerStore(service.store.database).Stop(request.name(), call.Actor());
}

}  // namespace furrow
