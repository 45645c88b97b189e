#include "tests/support/traffic/secure_channel.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include "absl/strings/str_join.h"
#include "tests/support/paths.h"

namespace furrow {

std::shared_ptr<grpc::Channel> SecureChannel(const std::vector<std::string>& addresses,
                                             const std::string& ca_file, const std::string& secret,
                                             const std::string& service_config) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // A list of addresses has no name to check the certificate against.
  arguments.SetSslTargetNameOverride("localhost");
  arguments.SetServiceConfigJSON(service_config);
  auto credentials = grpc::SslCredentials({.pem_root_certs = Contents(ca_file)});
  if (!secret.empty()) {
    credentials =
        grpc::CompositeChannelCredentials(credentials, grpc::AccessTokenCredentials(secret));
  }
  return grpc::CreateCustomChannel("ipv4:" + absl::StrJoin(addresses, ","), credentials, arguments);
}

}  // namespace furrow
