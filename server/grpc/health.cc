#include "server/grpc/health.h"

#include <optional>

#include "absl/cleanup/cleanup.h"

namespace furrow {

void Health::Enter(Phase phase) {
  const std::lock_guard lock(mutex_);
  phase_ = std::max(phase_, phase);
  changed_.notify_all();
}

bool Health::serving() const {
  const std::lock_guard lock(mutex_);
  return phase_ == Phase::kServing;
}

Health::Response Health::Describe(const std::string& service, Phase phase) const {
  Response response;
  if (!service.empty() && !services_.contains(service)) {
    response.set_status(Response::SERVICE_UNKNOWN);
  } else {
    response.set_status(phase == Phase::kServing ? Response::SERVING : Response::NOT_SERVING);
  }
  return response;
}

grpc::Status Health::Check(grpc::ServerContext* /*context*/, const Request* request,
                           Response* response) {
  const std::lock_guard lock(mutex_);
  *response = Describe(request->service(), phase_);
  if (response->status() == Response::SERVICE_UNKNOWN) return {grpc::NOT_FOUND, "no such service"};
  return grpc::Status::OK;
}

grpc::Status Health::Watch(grpc::ServerContext* context, const Request* request,
                           grpc::ServerWriter<Response>* writer) {
  // A synchronous call is not told of its cancellation, so it has to look.
  constexpr std::chrono::milliseconds kLookEvery(500);
  // Each holds a thread and its request, and needs no token.
  constexpr size_t kMostWatches = 1024;
  constexpr size_t kMostRequestBytes = 1024;
  if (request->ByteSizeLong() > kMostRequestBytes) {
    return {grpc::INVALID_ARGUMENT, "the request is longer than any service's name"};
  }
  const absl::Cleanup leave = [this] { --watches_; };
  if (++watches_ > kMostWatches) return {grpc::RESOURCE_EXHAUSTED, "too many watches are open"};
  std::optional<Phase> told;
  while (told != Phase::kStopping && !context->IsCancelled()) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, kLookEvery, [&] { return told != phase_; })) continue;
    told = phase_;
    lock.unlock();
    if (!writer->Write(Describe(request->service(), *told))) break;
  }
  return {grpc::UNAVAILABLE, "the server is stopping"};
}

}  // namespace furrow
