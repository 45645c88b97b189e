#pragma once

#include <string>

namespace furrow {

// The paths of a replica's credentials; empty for those that it does without.
struct AccessOptions {
  std::string tls_cert;
  std::string tls_key;
  std::string tls_client_ca;
  std::string tokens;
  bool behind_proxy = false;  // a mesh or proxy provides what these lack
};

}  // namespace furrow
