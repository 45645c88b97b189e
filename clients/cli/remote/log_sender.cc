#include "clients/cli/remote/log_sender.h"

#include <grpcpp/support/byte_buffer.h>
#include <grpcpp/support/sync_stream.h>

#include <algorithm>

#include "clients/cli/io/output.h"
#include "clients/cli/remote/patience.h"
#include "engine/data/text.h"
#include "server/telemetry/sample_codec.h"

namespace furrow {
namespace {

// A broken stream costs at most so many chunks, which are sent again.
constexpr uint64_t kChunksPerToken = 10;

// StreamLog as the generated stub calls it, but for requests that are bytes already.
class WrittenLogStub {
 public:
  using Stream = grpc::ClientReaderWriter<grpc::ByteBuffer, v1::StreamLogResponse>;

  WrittenLogStub(std::shared_ptr<grpc::Channel> channel, const grpc::StubOptions& /*options*/)
      : channel_(std::move(channel)) {}

  std::unique_ptr<Stream> StreamLog(grpc::ClientContext* context) {
    using Factory =
        grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, v1::StreamLogResponse>;
    const grpc::internal::RpcMethod method("/furrow.v1.TelemetryService/StreamLog",
                                           grpc::internal::RpcMethod::BIDI_STREAMING);
    return std::unique_ptr<Stream>(Factory::Create(channel_.get(), method, context));
  }

 private:
  std::shared_ptr<grpc::Channel> channel_;
};

// Cuts a job's samples into requests.
class LogChunks {
 public:
  LogChunks(std::span<const logs::Sample> samples, size_t chunk_samples)
      : samples_(samples), chunk_samples_(chunk_samples) {}

  size_t count() const { return (samples_.size() + chunk_samples_ - 1) / chunk_samples_; }

  // `opening` may be null. Messages that are joined make one, and the service reads it quickest
  // with its fields in the order of their numbers.
  grpc::ByteBuffer Request(uint64_t sequence, const v1::LogOpening* opening) {
    v1::StreamLogRequest before;
    if (opening != nullptr) *before.mutable_open() = *opening;
    before.set_sequence(sequence);
    v1::StreamLogRequest after;
    after.set_end_of_job(sequence >= count());
    after.set_acknowledge_only(sequence % kChunksPerToken != 0);

    const std::span<const logs::Sample> rest = samples_.subspan((sequence - 1) * chunk_samples_);
    before.SerializeToString(&bytes_);
    AppendSamples(rest.first(std::min(chunk_samples_, rest.size())), bytes_);
    after.AppendToString(&bytes_);
    const grpc::Slice slice(bytes_);
    return {&slice, 1};
  }

 private:
  std::span<const logs::Sample> samples_;
  size_t chunk_samples_;
  std::string bytes_;  // kept for its room
};

}  // namespace

absl::StatusOr<v1::JobSummary> SendLog(
    const Connection& connection, v1::LogOpening opening, std::span<const logs::Sample> samples,
    size_t chunk_samples, const std::function<void(const v1::JobSummary&, double)>& on_reply) {
  LogChunks chunks(samples, chunk_samples);
  v1::StreamLogResponse last;  // of those that had a token
  int reconnects = 0;
  const auto answer = [&](const v1::StreamLogResponse& reply) -> std::optional<grpc::ByteBuffer> {
    if (!reply.resume_token().empty()) {
      last = reply;
      reconnects = 0;
      on_reply(reply.summary(), static_cast<double>(reply.sequence()) / chunks.count());
    }
    if (reply.sequence() >= chunks.count()) return std::nullopt;
    return chunks.Request(reply.sequence() + 1, /*opening=*/nullptr);
  };
  for (;; ++reconnects) {
    opening.set_resume_token(last.resume_token());
    absl::Status status = connection.Converse(
        &WrittenLogStub::StreamLog, chunks.Request(last.sequence() + 1, &opening), answer);
    if (last.finished()) return last.summary();
    if (status.ok()) return absl::UnavailableError("the stream ended before the job did");
    // A service that never answered is more likely a wrong address than a restart.
    if (!MayPass(status) || last.sequence() == 0 || connection.own_server() != nullptr ||
        reconnects == kMostReconnects) {
      return status;
    }
    if (reconnects == 0) Tell("note", Format("%s; trying again for a minute", status.message()));
    PauseToReconnect(connection);
  }
}

}  // namespace furrow
