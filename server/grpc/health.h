#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <set>
#include <string>

#include "grpc/health/v1/health.grpc.pb.h"

namespace furrow {

// The standard gRPC health service. gRPC's own says SERVING from the start, and lets an open Watch
// hold up a shutdown for its whole deadline. Thread-safe.
class Health final : public grpc::health::v1::Health::Service {
 public:
  // The empty name, for the whole server, is always known.
  explicit Health(std::set<std::string> services) : services_(std::move(services)) {}

  void SetServing() { Enter(Phase::kServing); }

  // Says NOT_SERVING for good, and ends every Watch once it has been told.
  void SetStopping() { Enter(Phase::kStopping); }

  bool serving() const;

 private:
  using Request = grpc::health::v1::HealthCheckRequest;
  using Response = grpc::health::v1::HealthCheckResponse;

  enum class Phase { kStarting, kServing, kStopping };

  grpc::Status Check(grpc::ServerContext* context, const Request* request,
                     Response* response) override;
  grpc::Status Watch(grpc::ServerContext* context, const Request* request,
                     grpc::ServerWriter<Response>* writer) override;

  void Enter(Phase phase);
  Response Describe(const std::string& service, Phase phase) const;

  const std::set<std::string> services_;
  std::atomic<size_t> watches_ = 0;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Phase phase_ = Phase::kStarting;
};

}  // namespace furrow
