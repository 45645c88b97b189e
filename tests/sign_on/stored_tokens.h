#pragma once

#include <string>

#include "server/access/access_options.h"
#include "tests/support/paths.h"

// Keys and tokens that PyJWT made, by provider.py. Each token is of the subject "erp" and the owner
// "north", and has the scopes predict and ingest.

namespace furrow {

// Their nbf and exp: 2020-01-01, at 00:00 and 01:00 UTC.
inline constexpr int64_t kStoredStart = 1577836800;
inline constexpr int64_t kStoredExpiry = 1577840400;

inline std::string Stored(const std::string& file) {
  return Contents(SourcePath("tests/sign_on/stored/" + file));
}

// With a clock that stands within their time.
inline AccessOptions OptionsForStoredTokens() {
  return {.jwks = SourcePath("tests/sign_on/stored/keys.json"),
          .jwt_issuer = "https://id.example/realms/farms",
          .jwt_audience = "furrow",
          .now_unix_s = [] { return kStoredStart; }};
}

}  // namespace furrow
