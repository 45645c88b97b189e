#include "server/service/models/rollout_handlers.h"

#include <cmath>

#include "server/registry/promotion.h"
#include "server/rollouts/tally.h"
#include "server/service/messages/fields.h"

namespace furrow {
namespace {

absl::StatusOr<int64_t> SharePpm(const v1::StartRolloutRequest& request) {
  const std::string& mode = request.mode();
  if (!mode.empty() && mode != "shadow" && mode != "canary") {
    return BadField(code::kUnknownChoice, "mode",
                    Format("is %s; expected shadow or canary.", Quoted(mode)));
  }
  if (!request.has_percent()) {
    if (mode != "canary") return 0;
    return MissingField("percent", "a canary answers that share of the calls");
  }
  if (mode == "shadow") {
    return BadField(code::kInconsistent, "percent", "is for a canary; a shadow answers no call.");
  }
  if (request.percent() > 0 && request.percent() <= 100) {
    return std::max<int64_t>(1, std::llround(request.percent() / 100 * kWholeSharePpm));
  }
  return BadField(code::kOutOfRange, "percent",
                  Format("is %g; expected above 0, and up to 100.", request.percent()));
}

absl::StatusOr<std::string_view> StickyBy(const std::string& asked, std::string_view task) {
  for (const std::string_view known : {sticky::kMachine, sticky::kSite, sticky::kCaller}) {
    if (asked == known) return known;
  }
  if (!asked.empty()) {
    return BadField(code::kUnknownChoice, "sticky_by",
                    Format("is %s; expected machine, site or caller.", Quoted(asked)));
  }
  if (task == task_name::kFuel) return sticky::kMachine;
  const bool of_soil = task == task_name::kSoilTemperature || task == task_name::kSoilProperties;
  return of_soil ? sticky::kSite : sticky::kCaller;
}

absl::Status CheckGivesEveryResult(const Version& candidate, const Version& serving) {
  const std::vector<std::string> given = (*candidate.model)->AnsweredTargets();
  for (const std::string& target : (*serving.model)->AnsweredTargets()) {
    if (std::ranges::count(given, target) > 0) continue;
    return absl::FailedPreconditionError(
        Format("%s@%d does not predict %s, which callers get from version %d, so it can only be a "
               "shadow",
               candidate.name, candidate.number, target, serving.number));
  }
  return absl::OkStatus();
}

Tally TallyOf(const RolloutRecord& rollout) {
  Tally tally;
  return tally.ParseFromString(rollout.tally) ? tally : Tally();
}

// A shadow that has been shown to be worse would be withdrawn as soon as it became a canary.
absl::Status CheckNotShownWorse(const RolloutRecord& running) {
  const std::string reason = WhyWorse(TallyOf(running));
  if (reason.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      Format("%s@%d is clearly worse than version %d: %s. To try it all the same, stop its rollout "
             "first",
             running.name, running.candidate, running.serving, reason));
}

absl::StatusOr<RolloutRecord> LatestRollout(ServiceContext& service, const Call& call,
                                            const std::string& name) {
  RETURN_IF_ERROR(CheckModelName(name, call.owner()));
  RETURN_IF_ERROR(service.jobs.rollouts.Report(name));
  ASSIGN_OR_RETURN(std::optional<RolloutRecord> rollout, FindRollout(service.store.database, name));
  if (!rollout) return absl::NotFoundError(Format("model %s has had no rollout", name));
  return *std::move(rollout);
}

absl::Status DescribeLatest(ServiceContext& service, const Call& call, const std::string& name,
                            v1::Rollout* message) {
  ASSIGN_OR_RETURN(const RolloutRecord rollout, LatestRollout(service, call, name));
  message->set_name(rollout.name);
  message->set_alias(rollout.alias);
  message->set_mode(rollout.is_canary() ? "canary" : "shadow");
  message->set_percent(100.0 * rollout.share_ppm / kWholeSharePpm);
  message->set_sticky_by(rollout.sticky_by);
  message->set_state(rollout.state);
  message->mutable_serving()->set_version(rollout.serving);
  message->mutable_candidate()->set_version(rollout.candidate);
  *message->mutable_create_time() = ToTimestamp(rollout.create_ms);
  if (!rollout.running()) *message->mutable_end_time() = ToTimestamp(rollout.end_ms);
  DescribeTally(TallyOf(rollout), message);
  return absl::OkStatus();
}

absl::StatusOr<RolloutRecord> VersionsOnTrial(ServiceContext& service, const Call& call,
                                              const v1::StartRolloutRequest& request) {
  ASSIGN_OR_RETURN(const ModelRef ref, ParseModelRef(request.model()));
  RolloutRecord rollout{ref.name,
                        request.alias().empty() ? std::string(kDefaultAlias) : request.alias()};
  RETURN_IF_ERROR(service.registry.CheckWritable(ref.name, call.owner()));
  RETURN_IF_ERROR(CheckAlias(rollout.alias));
  ASSIGN_OR_RETURN(rollout.serving, NumberOf(service.store, {ref.name, {}, rollout.alias}));
  ASSIGN_OR_RETURN(rollout.candidate, NumberOf(service.store, ref));
  if (rollout.candidate != rollout.serving) return rollout;
  return absl::InvalidArgumentError(
      Format("%s@%s points at version %d; name another version to try beside it, as in %s@%d",
             ref.name, rollout.alias, rollout.serving, ref.name, rollout.serving + 1));
}

}  // namespace

absl::Status StartRollout(ServiceContext& service, Call& call,
                          const v1::StartRolloutRequest& request, v1::Rollout* response) {
  ASSIGN_OR_RETURN(RolloutRecord asked, VersionsOnTrial(service, call, request));
  ASSIGN_OR_RETURN(asked.share_ppm, SharePpm(request));
  ASSIGN_OR_RETURN(const VersionPtr serving,
                   LoadSound(service.registry, asked.name, asked.serving));
  ASSIGN_OR_RETURN(const VersionPtr candidate,
                   LoadSound(service.registry, asked.name, asked.candidate));
  std::string sticky_by = request.sticky_by();
  ASSIGN_OR_RETURN(const auto last, FindRollout(service.store.database, asked.name));
  const bool goes_on = last && last->running() && last->candidate == asked.candidate;
  if (goes_on && sticky_by.empty()) sticky_by = last->sticky_by;
  ASSIGN_OR_RETURN(asked.sticky_by, StickyBy(sticky_by, serving->record.task));
  if (asked.is_canary()) {
    RETURN_IF_ERROR(CheckGivesEveryResult(*candidate, *serving));
    if (goes_on) RETURN_IF_ERROR(CheckNotShownWorse(*last));
  }
  RETURN_IF_ERROR(service.store.database.Write([&](sql::Transaction& transaction) {
    return StartRolloutIn(transaction, asked, call.Actor());
  }));
  RETURN_IF_ERROR(service.jobs.rollouts.Refresh());
  service.jobs.rollouts.Load(asked.name);
  return DescribeLatest(service, call, asked.name, response);
}

absl::Status GetRollout(ServiceContext& service, Call& call, const v1::GetRolloutRequest& request,
                        v1::Rollout* response) {
  return DescribeLatest(service, call, request.name(), response);
}

absl::Status StopRollout(ServiceContext& service, Call& call, const v1::StopRolloutRequest& request,
                         v1::Rollout* response) {
  RETURN_IF_ERROR(service.registry.CheckWritable(request.name(), call.owner()));
  ASSIGN_OR_RETURN(const RolloutRecord rollout, LatestRollout(service, call, request.name()));
  RETURN_IF_ERROR(service.store.database.Write([&](sql::Transaction& transaction) {
    return EndRolloutIn(transaction, rollout, rollout_state::kStopped, call.Actor(), "");
  }));
  RETURN_IF_ERROR(service.jobs.rollouts.Refresh());
  return DescribeLatest(service, call, request.name(), response);
}

}  // namespace furrow
