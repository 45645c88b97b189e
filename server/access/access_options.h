#pragma once

#include <cstdint>
#include <ctime>
#include <functional>
#include <string>

namespace furrow {

// The paths of a replica's credentials; empty for those that it does without.
struct AccessOptions {
  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  std::string tokens;
  // For tokens that an identity provider has signed.
  std::string jwks;  // a path or a URL
  std::string jwt_issuer;
  std::string jwt_audience;
  std::string jwt_owner_claim = "owner";
  std::string jwt_operator_claim;  // CLAIM=VALUE; empty if every token must have an owner
  bool behind_proxy = false;       // a mesh or proxy provides what these lack
  // The clock that tokens expire by. Any thread may call it.
  std::function<int64_t()> now_unix_s = [] { return std::time(nullptr); };
};

}  // namespace furrow
