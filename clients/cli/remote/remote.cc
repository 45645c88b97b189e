#include "clients/cli/remote/remote.h"

#include <grpcpp/create_channel.h>

#include "engine/data/status_macros.h"
#include "server/access/address.h"
#include "server/service/messages/limits.h"
#include "service_config.h"

namespace furrow {
namespace {

absl::StatusOr<std::string> TextOf(const std::string& path) {
  if (path.empty()) return "";
  ASSIGN_OR_RETURN(NamedBytes file, LoadFile(path));
  if (file.bytes.empty()) return absl::InvalidArgumentError(path + " is empty");
  return std::move(file.bytes);
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> CredentialsOf(const ServiceFlags& flags,
                                                                        bool loopback) {
  if (flags.client_cert.empty() != flags.client_key.empty()) {
    return absl::InvalidArgumentError("give both --client-cert and --client-key");
  }
  const bool certified = !flags.server_ca.empty() || !flags.client_cert.empty();
  if (flags.plaintext && certified) {
    return absl::InvalidArgumentError(
        "--plaintext leaves no use for a certificate; drop one of them");
  }
  if (flags.plaintext || (loopback && !certified)) return grpc::InsecureChannelCredentials();
  grpc::SslCredentialsOptions tls;
  ASSIGN_OR_RETURN(tls.pem_root_certs, TextOf(flags.server_ca));
  ASSIGN_OR_RETURN(tls.pem_cert_chain, TextOf(flags.client_cert));
  ASSIGN_OR_RETURN(tls.pem_private_key, TextOf(flags.client_key));
  return grpc::SslCredentials(tls);
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::Channel>> RemoteChannel(const ServiceFlags& flags) {
  const bool loopback = ParseAddress("--server", flags.server).value_or(Address()).IsLoopback();
  ASSIGN_OR_RETURN(const auto credentials, CredentialsOf(flags, loopback));
  grpc::ChannelArguments arguments;
  // A proxy from the environment could not reach this machine's loopback.
  if (loopback) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // So that a watch finds a restarted service soon; gRPC would wait up to two minutes.
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 2000);
  if (flags.retry) arguments.SetServiceConfigJSON(kServiceConfig);
  // gRPC retries no request that is larger than this.
  arguments.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, 2 * kMaxRequestBytes);
  return grpc::CreateCustomChannel(flags.server, credentials, arguments);
}

}  // namespace furrow
