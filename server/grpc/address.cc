#include "server/grpc/address.h"

#include <arpa/inet.h>

#include <charconv>

#include "engine/data/text.h"

namespace furrow {
namespace {

bool IsLoopback(const std::string& host) {
  if (host.starts_with('[') && host.ends_with(']')) {
    in6_addr address{};
    return inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &address) == 1 &&
           IN6_IS_ADDR_LOOPBACK(&address);
  }
  in_addr address{};
  return inet_pton(AF_INET, host.c_str(), &address) == 1 &&
         ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
}

}  // namespace

absl::StatusOr<Address> ParseLoopbackAddress(std::string_view flag, std::string_view text) {
  const size_t colon = text.rfind(':');
  const std::string_view digits = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  uint16_t port = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  if (error != std::errc() || end != digits.end()) {
    return absl::InvalidArgumentError(
        Format("%s is %s; expected HOST:PORT, such as 127.0.0.1:50051", flag, Quoted(text)));
  }
  Address address{std::string(text.substr(0, colon)), port};
  if (address.host == "localhost") address.host = "127.0.0.1";
  if (!IsLoopback(address.host)) {
    return absl::InvalidArgumentError(
        Format("%s is %s, which is not a loopback address; Furrow has no access control, so it "
               "listens only on 127.0.0.0/8 or [::1]",
               flag, Quoted(text)));
  }
  return address;
}

}  // namespace furrow
