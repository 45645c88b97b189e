#include "server/grpc/health.h"

#include <optional>

namespace furrow {

void Health::Enter(Phase phase) {
  const std::lock_guard lock(mutex_);
  phase_ = std::max(phase_, phase);
  changed_.notify_all();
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
