#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "server/access/grant.h"
#include "server/admission/resource.h"
#include "server/metrics/call_record.h"

namespace furrow {

// The headers that a caller may send. The reply has the request's id too.
inline constexpr char kAuthorizationHeader[] = "authorization";
inline constexpr char kActorHeader[] = "furrow-actor";
inline constexpr char kRequestIdHeader[] = "x-request-id";
inline constexpr char kTraceHeader[] = "traceparent";

struct Admission;

// What a transport knows of a call. The views last as long as the call.
struct Envelope {
  std::string caller;             // its address
  std::string certified_name;     // from its certificate, under mutual TLS
  std::string_view claimed_name;  // whatever it calls itself; nothing checks this
  std::string_view authorization;
  std::string_view offered_id;
  std::string_view traceparent;
  std::chrono::system_clock::time_point deadline = std::chrono::system_clock::time_point::max();
  std::function<bool()> caller_has_gone = [] { return false; };
  // Whether the transport can keep a reply of so many bytes until the caller has read it.
  std::function<bool(size_t)> take_room_for_reply = [](size_t /*bytes*/) { return true; };
};

// One call, as its handler sees it, whatever transport carried it.
struct Call : Envelope {
  // The gate fills these in.
  std::string request_id;
  std::shared_ptr<const Grant> grant;
  std::chrono::milliseconds retry_after{0};  // with an error, if a retry any sooner would fail too
  std::chrono::steady_clock::time_point start_time;
  Admission* admission = nullptr;
  size_t request_bytes = 0;
  Ticket place;  // among the calls in flight
  Ticket turn;   // on the cores, if the work is large enough to need one
  // Set on a thread that reads sockets, where a call may neither wait nor compute past this time.
  // If it has to, it fails with ABORTED, and is served again on another.
  std::optional<std::chrono::steady_clock::time_point> leave_thread_by;

  CallRecord record;  // the handler fills this in, for the metrics

  // Every name that a handler takes from a request is checked against this.
  std::string_view owner() const { return grant->owner; }

  // For the record of who changed what.
  std::string Actor() const;

  // An error once nobody waits for the answer. Long work asks between its steps.
  absl::Status CheckWanted() const;

  // Waits for a turn, unless the call has one, and keeps it until the call ends.
  absl::Status AwaitCore();
  // Waits for a turn that the caller keeps for as long as it computes.
  absl::StatusOr<Ticket> TakeTurn(Resource& resource, size_t bytes) const;
  // Gives up the call's place and turn while `load` runs, and then takes them again.
  absl::Status WhileLoadingModel(absl::FunctionRef<absl::Status()> load);
};

absl::Status DeadlinePassed();
absl::Status CallerHasGone();
absl::Status ServiceIsStopping();

}  // namespace furrow
