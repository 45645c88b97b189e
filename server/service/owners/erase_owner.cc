#include "server/service/owners/erase_owner.h"

#include "absl/strings/ascii.h"
#include "engine/data/problem.h"
#include "engine/data/text.h"
#include "server/service/messages/fields.h"
#include "server/upkeep/erase.h"

namespace furrow {
namespace {

absl::Status CheckErasure(const Call& call, const v1::EraseOwnerRequest& request) {
  const std::string& owner = request.owner();
  if (owner.empty()) return MissingField("owner", "owners are erased one at a time, by name.");
  RETURN_IF_ERROR(AboutField("owner", CheckNamePart("an owner", owner)));
  if (call.owner() != kAnyOwner && call.owner() != owner) {
    return absl::NotFoundError(
        Format("there is no owner %s for this token, which is %s's", owner, call.owner()));
  }
  if (request.confirm() == owner) return absl::OkStatus();
  return BadField(request.confirm().empty() ? code::kMissingField : code::kInconsistent, "confirm",
                  Format("must repeat the owner's name, %s, since an erasure cannot be undone. "
                         "Nothing was erased.",
                         owner));
}

// Tokens are often named for their owner, and the history must keep no trace of that.
std::string ErasingActor(const Call& call, const std::string& owner) {
  if (call.owner() == owner) return "the owner";
  const std::string actor = call.Actor();
  return absl::AsciiStrToLower(actor).find(owner) == std::string::npos ? actor : "an operator";
}

absl::Status NoteMountedModels(const Registry& registry, const std::string& owner,
                               v1::EraseOwnerResponse* response) {
  constexpr size_t kMostListed = 100;
  ASSIGN_OR_RETURN(const std::vector<Listing> left,
                   registry.List(owner + ".", 0, kMostListed, owner));
  for (const Listing& version : left) {
    if (version.source != Source::kMounted) continue;
    response->add_notes(Format(
        "%s@%d is mounted, and still serves. Delete it from each replica's folder of models, "
        "and restart them.",
        version.record.name, version.record.number));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status EraseOwner(ServiceContext& service, Call& call, const v1::EraseOwnerRequest& request,
                        v1::EraseOwnerResponse* response) {
  RETURN_IF_ERROR(CheckErasure(call, request));
  const std::string& owner = request.owner();
  const auto is_wanted = [&] { return call.CheckWanted(); };
  ASSIGN_OR_RETURN(*response,
                   Erase(service.store.database, owner, ErasingActor(call, owner), is_wanted));
  if (call.owner() != kAnyOwner && !response->notes().empty()) {
    response->clear_notes();
    response->add_notes(
        "An operator trained other owners' models on these rows. Those models stay.");
  }
  // The other replicas follow the history. The erasure stands whether or not these succeed.
  StoredModels& loaded = service.registry.stored();
  for (const std::string& name : loaded.cache().Names()) {
    if (Owns(owner, name)) loaded.Refresh(name).IgnoreError();
  }
  NoteMountedModels(service.registry, owner, response).IgnoreError();
  return absl::OkStatus();
}

}  // namespace furrow
