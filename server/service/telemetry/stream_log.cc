#include <google/protobuf/arena.h>

#include <optional>

#include "server/service/gate/admission.h"
#include "server/service/gate/bare_names.h"
#include "server/service/gate/request_scan.h"
#include "server/service/messages/limits.h"
#include "server/service/predict/trial_calls.h"
#include "server/service/telemetry/sample_wire.h"
#include "server/service/telemetry/telemetry_handlers.h"
#include "server/telemetry/sample_codec.h"

namespace furrow {
namespace {

// Answers the requests of one stream.
class LogReceiver {
 public:
  LogReceiver(ServiceContext& service, Call& call) : service_(service), call_(call) {}

  absl::StatusOr<v1::StreamLogResponse> Answer(std::string bytes) {
    ASSIGN_OR_RETURN(v1::StreamLogResponse reply, Compute(std::move(bytes)));
    if (reply.finished()) RETURN_IF_ERROR(job_->Settle(reply.mutable_summary()));
    return reply;
  }

 private:
  struct Chunk {
    std::optional<v1::LogOpening> opening;
    uint64_t sequence = 0;
    std::vector<logs::Sample> samples;
    bool ends_job = false;
    bool acknowledge_only = false;
  };

  static absl::StatusOr<Chunk> Parse(std::string_view bytes) {
    google::protobuf::Arena arena;
    auto& request = *google::protobuf::Arena::CreateMessage<v1::StreamLogRequest>(&arena);
    std::optional<SplitChunk> split;
    if (bytes.size() <= kMaxRequestBytes) split = SplitSamples(bytes, kMaxChunkSamples);
    RETURN_IF_ERROR(ParseRequest(split ? split->rest : bytes, &request));
    Chunk chunk{.sequence = request.sequence(),
                .ends_job = request.end_of_job(),
                .acknowledge_only = request.acknowledge_only()};
    if (request.has_open()) chunk.opening = request.open();
    ASSIGN_OR_RETURN(chunk.samples, ReadSamples(request));
    if (split) chunk.samples = std::move(split->samples);
    return chunk;
  }

  absl::StatusOr<v1::StreamLogResponse> Compute(std::string bytes) {
    const size_t size = bytes.size();
    ASSIGN_OR_RETURN(Ticket turn, call_.TakeTurn(call_.admission->log_chunks, size));
    ASSIGN_OR_RETURN(Chunk chunk, Parse(std::exchange(bytes, {})));
    if (chunk.opening) {
      turn = {};  // a slow store must not hold up the other streams
      QualifyNames(service_.registry, call_.owner(), *chunk.opening);
      ASSIGN_OR_RETURN(job_,
                       OpenFieldJob::Open(service_.jobs,
                                          {"StreamLog", call_.grant->allowance(), CallerKey(call_)},
                                          *chunk.opening));
      call_.record.model = job_->model();
      ASSIGN_OR_RETURN(turn, call_.TakeTurn(call_.admission->log_chunks, size));
    }
    if (!job_) return MissingField("open", "a stream's first request begins or resumes a job.");
    v1::StreamLogResponse reply;
    if (!chunk.opening || chunk.sequence > 0 || !chunk.samples.empty() || chunk.ends_job) {
      ASSIGN_OR_RETURN(const bool repeated,
                       job_->Add(chunk.sequence, chunk.samples, chunk.ends_job));
      reply.set_repeated(repeated);
    }
    reply.set_sequence(job_->stream().sequence());
    reply.set_finished(job_->stream().ended());
    // Over HTTP each request has an opening and is a stream of its own, so without a token its
    // chunk would be lost.
    if (chunk.acknowledge_only && !chunk.opening && !reply.finished()) return reply;
    *reply.mutable_summary() = job_->Summarize();
    reply.set_resume_token(job_->stream().Token());
    return reply;
  }

  ServiceContext& service_;
  Call& call_;
  std::optional<OpenFieldJob> job_;
};

}  // namespace

// One request is read only once the reply before it is written, so gRPC's flow control holds back a
// caller that does not read.
absl::Status StreamLog(ServiceContext& service, Call& call, Stream& stream) {
  LogReceiver receiver(service, call);
  for (std::string bytes; stream.ReadUnparsed(&bytes);) {
    ASSIGN_OR_RETURN(const v1::StreamLogResponse reply, receiver.Answer(std::exchange(bytes, {})));
    RETURN_IF_ERROR(stream.Write(reply));
    RETURN_IF_ERROR(stream.CheckNotStopping());
  }
  return absl::OkStatus();
}

}  // namespace furrow
