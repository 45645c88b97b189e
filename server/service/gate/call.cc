#include "server/service/gate/call.h"

#include <algorithm>

#include <utility>
#include "absl/strings/ascii.h"
#include "engine/data/status_macros.h"
#include "server/service/gate/admission.h"
#include "server/service/messages/limits.h"

namespace furrow {

namespace {

absl::Status NeedsAnotherThread() { return absl::AbortedError("the call needs another thread"); }

}  // namespace

std::string Call::Actor() const {
  constexpr size_t kMostNameBytes = 64;
  if (!grant->name.empty()) return "token " + grant->name + " at " + caller;
  std::string name((certified_name.empty() ? claimed_name : std::string_view(certified_name))
                       .substr(0, kMostNameBytes));
  std::ranges::replace_if(name, std::not_fn(absl::ascii_isgraph), '_');
  return name.empty() ? caller : name + " at " + caller;
}

absl::Status Call::CheckWanted() const {
  if (deadline != Deadline::max() && Deadline::clock::now() > deadline) return DeadlinePassed();
  if (leave_thread_by && std::chrono::steady_clock::now() > *leave_thread_by)
    return NeedsAnotherThread();
  return caller_has_gone() ? CallerHasGone() : absl::OkStatus();
}

absl::StatusOr<Ticket> Call::TakeTurn(Resource& resource, size_t bytes) const {
  ASSIGN_OR_RETURN(Ticket taken, resource.Enter(owner(), bytes));
  RETURN_IF_ERROR(taken.AwaitTurn(deadline));
  RETURN_IF_ERROR(CheckWanted());
  return taken;
}

absl::Status Call::AwaitCore() {
  if (turn.resource() != nullptr) return absl::OkStatus();
  if (leave_thread_by) {
    ASSIGN_OR_RETURN(turn, admission->small_predictions.Enter(owner(), request_bytes));
    return NeedsAnotherThread();
  }
  ASSIGN_OR_RETURN(turn, TakeTurn(admission->small_predictions, request_bytes));
  return absl::OkStatus();
}

absl::Status Call::WhileLoadingModel(absl::FunctionRef<absl::Status()> load) {
  // So that the budget in bytes also bounds the threads.
  constexpr size_t kLeastBytes = kMaxBytesInFlight / kMaxCallsLoadingModels;
  if (leave_thread_by) return NeedsAnotherThread();
  ASSIGN_OR_RETURN(const Ticket loading,
                   admission->model_loads.Enter(owner(), std::max(kLeastBytes, request_bytes)));
  Resource* const places = std::exchange(place, {}).resource();
  Resource* const turns = std::exchange(turn, {}).resource();
  RETURN_IF_ERROR(load());
  if (places != nullptr) {
    ASSIGN_OR_RETURN(place, places->Enter(owner()));
  }
  if (turns != nullptr) {
    ASSIGN_OR_RETURN(turn, TakeTurn(*turns, request_bytes));
  }
  return absl::OkStatus();
}

absl::Status DeadlinePassed() {
  return absl::DeadlineExceededError("the deadline passed, so the work was stopped");
}

absl::Status CallerHasGone() { return absl::CancelledError("the caller has gone"); }

absl::Status ServiceIsStopping() {
  return absl::UnavailableError("the service is stopping; retry, or resume from the latest token");
}

}  // namespace furrow
