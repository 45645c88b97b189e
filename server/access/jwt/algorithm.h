#pragma once

#include <openssl/types.h>

#include <cstddef>
#include <string>
#include <string_view>

// The signatures of RFC 7518, section 3, and RFC 8037, checked by OpenSSL. Debian 12's libjwt and
// cpp-jwt have neither RSA-PSS nor EdDSA, and read no JWKS.

namespace furrow::jwt {

enum class Scheme { kRsaPkcs1, kRsaPss, kEcdsa, kEddsa };

struct Algorithm {
  std::string_view name;  // as "alg" has it
  Scheme scheme;
  const char* digest;      // OpenSSL's name; null where the scheme has its own
  std::string_view curve;  // as a key's "crv" has it; empty for RSA
};

// Null for all but the public-key algorithms that we take, so for "none" and "HS256".
const Algorithm* FindAlgorithm(std::string_view name);

// For messages.
std::string AlgorithmNames();

// The key must be of the algorithm's kind.
bool SignatureHolds(const Algorithm& algorithm, EVP_PKEY& key, std::string_view text,
                    std::string_view signature);

}  // namespace furrow::jwt
