#include "server/jobs/retraining.h"

#include <spdlog/spdlog.h>

#include "engine/data/status_macros.h"
#include "server/jobs/settle_spec.h"
#include "server/store/followers.h"

namespace furrow {
namespace {

absl::StatusOr<std::string> QueueJobOf(Store& store, const Registry& registry,
                                       const Follower& due) {
  v1::TrainingSpec spec;
  if (!spec.ParseFromString(due.spec)) return absl::DataLossError("its spec is damaged");
  ASSIGN_OR_RETURN(const DatasetRecord dataset, store.datasets.Get(due.dataset));
  ASSIGN_OR_RETURN(spec, SettleSpec(registry, due.allowance.owner, dataset, spec));
  ASSIGN_OR_RETURN(const std::optional<TrainingJob> job,
                   FollowerStore(store.database).StartJob(due, dataset, spec.SerializeAsString()));
  return job ? job->id : "";
}

}  // namespace

absl::StatusOr<std::optional<std::string>> QueueNextRetraining(Store& store,
                                                               const Registry& registry) {
  FollowerStore followers(store.database);
  ASSIGN_OR_RETURN(const std::optional<Follower> due, followers.NextDue());
  if (!due) return std::nullopt;
  const absl::StatusOr<std::string> id = QueueJobOf(store, registry, *due);
  if (id.ok()) return *id;
  if (absl::IsUnavailable(id.status())) return id.status();
  RETURN_IF_ERROR(followers.Defer(*due, id.status()));
  // Only the code: a message may quote a farm's values.
  spdlog::warn("retraining of {} met {}", due->name, absl::StatusCodeToString(id.status().code()));
  return std::string();
}

}  // namespace furrow
