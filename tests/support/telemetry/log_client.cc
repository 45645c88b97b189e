#include "tests/support/telemetry/log_client.h"

#include <grpcpp/create_channel.h>

#include "engine/data/status_macros.h"
#include "server/telemetry/sample_codec.h"
#include "tests/support/messages.h"

namespace furrow {

v1::StreamLogRequest Chunk(uint64_t sequence, std::span<const logs::Sample> samples,
                           bool ends_job) {
  v1::StreamLogRequest request;
  request.set_sequence(sequence);
  for (const logs::Sample& sample : samples) WriteSample(sample, request.add_samples());
  request.set_end_of_job(ends_job);
  return request;
}

LogClient::LogClient(const std::shared_ptr<grpc::Channel>& channel)
    : stream_(v1::TelemetryService::Stub(channel).StreamLog(&context_)) {}

LogClient::~LogClient() { Break(); }

absl::StatusOr<v1::StreamLogResponse> LogClient::Open(const std::string& opening,
                                                      const std::string& token) {
  v1::StreamLogRequest request;
  *request.mutable_open() = Parse<v1::LogOpening>(opening);
  request.mutable_open()->set_resume_token(token);
  return Send(request);
}

absl::StatusOr<v1::StreamLogResponse> LogClient::Send(const v1::StreamLogRequest& request) {
  Write(request);
  return Read();
}

absl::StatusOr<v1::JobSummary> LogClient::Run(const std::string& opening, const Samples& samples) {
  RETURN_IF_ERROR(Open(opening).status());
  ASSIGN_OR_RETURN(const v1::StreamLogResponse reply, Send(Chunk(1, samples, /*ends_job=*/true)));
  return reply.summary();
}

absl::StatusOr<v1::StreamLogResponse> LogClient::Read() {
  v1::StreamLogResponse reply;
  if (stream_->Read(&reply)) return reply;
  const grpc::Status status = stream_->Finish();
  return absl::Status(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
}

std::shared_ptr<grpc::Channel> ChannelTo(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

double MetricIn(const std::string& scrape, const std::string& series) {
  const size_t at = scrape.find("\n" + series + " ");
  return at == std::string::npos ? 0 : std::stod(scrape.substr(at + series.size() + 2));
}

}  // namespace furrow
