#include "server/registry/promotion.h"

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "furrow/server/store.pb.h"
#include "server/registry/compatibility.h"

namespace furrow {
namespace {

// The comparisons that `version` holds with the version `rival`, if it was trained against it.
std::vector<artifact::Comparison> ComparisonsWith(const Version& version, const Version& rival) {
  stored::AgainstServing against;
  if (!against.ParseFromString(version.record.against_serving) ||
      against.serving_version() != rival.number) {
    return {};
  }
  return {against.comparisons().begin(), against.comparisons().end()};
}

std::vector<artifact::Comparison> Reversed(std::vector<artifact::Comparison> comparisons) {
  std::erase_if(comparisons, [](const auto& one) { return one.metric() == kUnanswered; });
  for (artifact::Comparison& comparison : comparisons) {
    const double error = comparison.error();
    comparison.set_error(comparison.rival_error());
    comparison.set_rival_error(error);
    if (comparison.has_p_value()) comparison.set_p_value(1 - comparison.p_value());
  }
  return comparisons;
}

Verdict JudgeOnSameRows(const Version& candidate, const Version& serving) {
  Verdict verdict = Judge(ComparisonsWith(candidate, serving));
  const auto answered = [&](const ColumnRange& target) {
    return (*candidate.model)->fitted().Target(target.name);
  };
  if (verdict.standing != Standing::kUnknown ||
      !std::ranges::all_of((*serving.model)->fitted().targets(), answered)) {
    return verdict;
  }
  return Judge(Reversed(ComparisonsWith(serving, candidate)));
}

}  // namespace

absl::StatusOr<uint32_t> NumberOf(Store& store, const ModelRef& ref) {
  if (ref.version) return *ref.version;
  ASSIGN_OR_RETURN(const Aliases aliases, store.aliases.Of(ref.name));
  if (const uint32_t number = TargetOf(aliases, ref.alias)) return number;
  return absl::NotFoundError(Format("there is no %s@%s", ref.name, ref.alias));
}

absl::StatusOr<VersionPtr> LoadSound(Registry& registry, const std::string& name, uint32_t number) {
  ASSIGN_OR_RETURN(VersionPtr version, registry.stored().Load(name, number));
  RETURN_IF_ERROR(version->model.status());
  return version;
}

std::string Assessment::Text() const {
  if (new_error.empty()) return verdict.reason;
  return Format("%s; but it refuses requests that the other answers, with \"%s\"", verdict.reason,
                new_error);
}

absl::StatusOr<Assessment> Assess(Registry& registry, const Version& candidate,
                                  uint32_t serving_number) {
  ASSIGN_OR_RETURN(const VersionPtr serving,
                   registry.stored().Load(candidate.name, serving_number));
  if (!serving->model.ok()) {
    return Assessment{{Standing::kUnknown, std::string(serving->model.status().message())}};
  }
  const Model& model = **candidate.model;
  const Model& rival = **serving->model;
  Assessment assessment{JudgeOnSameRows(candidate, *serving), true, NewError(model, rival)};
  if (assessment.verdict.standing == Standing::kUnknown) {
    assessment.verdict =
        JudgeByOwnScores(model.summary().evaluation(), rival.summary().evaluation());
    assessment.on_same_rows = false;
  }
  return assessment;
}

absl::StatusOr<AliasMove> Promote(Store& store, Registry& registry, const AliasRequest& request,
                                  uint32_t number, bool force) {
  ASSIGN_OR_RETURN(const VersionPtr candidate, LoadSound(registry, request.name, number));
  ASSIGN_OR_RETURN(const Aliases aliases, store.aliases.Of(request.name));
  AliasMove move{request.name, request.alias, TargetOf(aliases, request.alias), number,
                 request.actor};
  if (move.from != 0 && move.from != move.to) {
    ASSIGN_OR_RETURN(const Assessment assessment, Assess(registry, *candidate, move.from));
    const bool worse = assessment.verdict.standing == Standing::kWorse;
    if (worse && !force) {
      return absl::FailedPreconditionError(
          Format("%s@%d scored worse than version %d, which is serving: %s. To promote it all the "
                 "same, use force",
                 request.name, number, move.from, assessment.verdict.reason));
    }
    move.note = Format("%s%s", worse ? "forced: " : "", assessment.Text());
  }
  if (move.from != move.to) RETURN_IF_ERROR(store.aliases.Promote(move));
  // The move stands, and will be followed.
  registry.stored().Refresh(request.name, candidate).IgnoreError();
  return move;
}

absl::StatusOr<AliasMove> RollBack(Store& store, Registry& registry, const AliasRequest& request,
                                   uint32_t from) {
  ASSIGN_OR_RETURN(Aliases aliases, store.aliases.Of(request.name));
  const std::vector<uint32_t>& versions = aliases[request.alias];
  const std::string ref = Format("%s@%s", request.name, request.alias);
  if (versions.empty()) return absl::NotFoundError(Format("there is no %s", ref));
  if (from != 0 && from != versions[0]) {
    return absl::FailedPreconditionError(
        Format("%s points at version %d, not %d", ref, versions[0], from));
  }
  if (versions.size() == 1) {
    return absl::FailedPreconditionError(
        Format("%s points at version %d, and has no earlier one to go back to", ref, versions[0]));
  }
  AliasMove move{request.name, request.alias, versions[0], versions[1], request.actor};
  ASSIGN_OR_RETURN(const VersionPtr earlier, LoadSound(registry, request.name, move.to));
  RETURN_IF_ERROR(store.aliases.RollBack(move));
  registry.stored().Refresh(request.name, earlier).IgnoreError();
  return move;
}

}  // namespace furrow
