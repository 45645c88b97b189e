#pragma once

#include <grpcpp/channel.h>

#include "furrow/v1/telemetry_service.grpc.pb.h"
#include "tests/support/machine/machine.h"
#include "tests/support/matchers.h"

namespace furrow {

v1::StreamLogRequest Chunk(uint64_t sequence, std::span<const logs::Sample> samples,
                           bool ends_job = false);

// One StreamLog call, which breaks off when this is destroyed.
class LogClient {
 public:
  explicit LogClient(const std::shared_ptr<grpc::Channel>& channel);
  LogClient(const LogClient&) = delete;
  LogClient& operator=(const LogClient&) = delete;
  ~LogClient();

  // With the opening in Protobuf's text format.
  absl::StatusOr<v1::StreamLogResponse> Open(const std::string& opening,
                                             const std::string& token = "");
  absl::StatusOr<v1::StreamLogResponse> Send(const v1::StreamLogRequest& request);

  // A whole job in one chunk.
  absl::StatusOr<v1::JobSummary> Run(const std::string& opening, const Samples& samples);

  // The two halves of Send. Read gives the call's status once it has ended.
  bool Write(const v1::StreamLogRequest& request) { return stream_->Write(request); }
  absl::StatusOr<v1::StreamLogResponse> Read();

  void Break() { context_.TryCancel(); }

 private:
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::StreamLogRequest, v1::StreamLogResponse>> stream_;
};

// Straight to a loopback port, on a connection of its own.
std::shared_ptr<grpc::Channel> ChannelTo(const std::string& address);

// A sample's value in the text of a scrape; 0 if it has none.
double MetricIn(const std::string& scrape, const std::string& series);

}  // namespace furrow
