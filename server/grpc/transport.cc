#include "server/grpc/transport.h"

#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/server_builder.h>
#include <spdlog/spdlog.h>

#include "absl/synchronization/mutex.h"
#include "server/service/messages/limits.h"

namespace furrow {
namespace {

// gRPC holds a whole message before it checks its size. Past this it resets the streams instead.
constexpr size_t kTransportBytes = size_t{256} << 20;

// Only the health service runs on gRPC's own threads, and each Watch holds one.
constexpr int kHealthThreads = 2048;

// Holds a small request, or a minute of a log. A connection's own window is 64 KiB, and the rest of
// each message whose start has come. So the less each call may send unasked, the more calls get
// going in one round trip.
constexpr int kStreamWindowBytes = kSmallRequestBytes;

// As on the HTTP port. gRPC's own 8 KiB is less than a signed token with many groups.
constexpr int kMostHeaderBytes = 16 << 10;

int Milliseconds(std::chrono::milliseconds time) { return static_cast<int>(time.count()); }

void LimitConnections(std::chrono::seconds max_age, grpc::ServerBuilder& builder) {
  using std::chrono::seconds;
  // Clients then connect anew, and so find new replicas. There is no end to the grace period, which
  // would cut long streams.
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, Milliseconds(max_age));
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, Milliseconds(seconds(20)));
  // A peer that vanished without a word gives its places back.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, Milliseconds(seconds(120)));
  // Clients behind NAT need pings of their own, for which gRPC would disconnect them.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             Milliseconds(seconds(10)));
}

// Work that gRPC does for each call, and that nothing here uses.
void TurnOffExtras(grpc::ServerBuilder& builder) {
  builder.AddChannelArgument(GRPC_ARG_ENABLE_CHANNELZ, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_COMPRESSION, 0);
  builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  // Debian builds Abseil with its debugging aids, which keep a graph of every lock taken.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
}

}  // namespace

void ConfigureTransport(std::chrono::seconds max_connection_age, grpc::ServerBuilder& builder) {
  // Without this, two servers would share a port in silence.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // gRPC would widen every stream's window to megabytes, and fill it for a stream that we are not
  // reading. A message that we do read still comes whole, after one more round trip.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kStreamWindowBytes);
  builder.AddChannelArgument(GRPC_ARG_MAX_METADATA_SIZE, kMostHeaderBytes);
  builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
  builder.SetResourceQuota(
      grpc::ResourceQuota().Resize(kTransportBytes).SetMaxThreads(kHealthThreads));
  // gRPC inflates a compressed message whole before it checks the size, a thousandfold at worst.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  // A connection's calls are not limited: with GRPC_ARG_MAX_CONCURRENT_STREAMS, some calls of a
  // flood waited out their deadlines, and a client can open more connections anyway.
  LimitConnections(max_connection_age, builder);
  TurnOffExtras(builder);
}

void SendLibraryLogsToDebug() {
  gpr_set_log_function([](gpr_log_func_args* line) {
    const bool fatal = std::string_view(line->message).starts_with("assertion failed");
    spdlog::log(fatal ? spdlog::level::critical : spdlog::level::debug, "grpc: {}", line->message);
  });
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel level, const char* /*file*/,
                                     int /*line*/, const std::string& text) {
    const bool fatal = level == google::protobuf::LOGLEVEL_FATAL;
    spdlog::log(fatal ? spdlog::level::critical : spdlog::level::debug, "protobuf: {}", text);
  });
}

}  // namespace furrow
