// Debian's gRPC is not instrumented, so ThreadSanitizer cannot see it hand a call from one thread
// to another. The tsan preset links this into every program. It stands in front of gRPC's core, and
// declares that whatever was given to gRPC happened before any event that comes back later. So a
// race shows only between threads that no such event has ordered, as two handlers that overlap.

#include <dlfcn.h>
#include <grpc/grpc.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void __tsan_acquire(void* address);
void __tsan_release(void* address);

// Built in, as the tests start the program with an empty environment.
const char* __tsan_default_options() { return "ignore_noninstrumented_modules=1"; }

// Only accesses that gRPC's own inline code makes.
const char* __tsan_default_suppressions() { return "race_top:/usr/include/grpcpp/\n"; }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace {

char everything_given;

template <typename Function>
Function* Real(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

grpc_event Received(grpc_event event) {
  __tsan_acquire(&everything_given);
  return event;
}

}  // namespace

extern "C" {

grpc_call_error grpc_call_start_batch(grpc_call* call, const grpc_op* ops, size_t nops, void* tag,
                                      void* reserved) {
  static const auto real = Real(grpc_call_start_batch, __func__);
  __tsan_release(&everything_given);
  return real(call, ops, nops, tag, reserved);
}

grpc_call_error grpc_server_request_registered_call(grpc_server* server, void* registered_method,
                                                    grpc_call** call, gpr_timespec* deadline,
                                                    grpc_metadata_array* request_metadata,
                                                    grpc_byte_buffer** optional_payload,
                                                    grpc_completion_queue* cq_bound_to_call,
                                                    grpc_completion_queue* cq_for_notification,
                                                    void* tag_new) {
  static const auto real = Real(grpc_server_request_registered_call, __func__);
  __tsan_release(&everything_given);
  return real(server, registered_method, call, deadline, request_metadata, optional_payload,
              cq_bound_to_call, cq_for_notification, tag_new);
}

grpc_event grpc_completion_queue_next(grpc_completion_queue* cq, gpr_timespec deadline,
                                      void* reserved) {
  static const auto real = Real(grpc_completion_queue_next, __func__);
  __tsan_release(&everything_given);
  return Received(real(cq, deadline, reserved));
}

grpc_event grpc_completion_queue_pluck(grpc_completion_queue* cq, void* tag, gpr_timespec deadline,
                                       void* reserved) {
  static const auto real = Real(grpc_completion_queue_pluck, __func__);
  return Received(real(cq, tag, deadline, reserved));
}
}
