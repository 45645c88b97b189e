#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/access/jwt/algorithm.h"

namespace furrow::jwt {

// Leaves 4 KiB of the 16 that either port takes for a call's other headers.
inline constexpr size_t kMostTokenBytes = size_t{12} << 10;

// The parts of a signed token in the compact form of RFC 7515. Nothing in it is verified yet.
struct Token {
  const Algorithm* algorithm = nullptr;
  std::string key_id;            // empty if it names none
  std::string_view signed_text;  // a view of the text that was parsed
  std::string claims;            // JSON, to be read only once the signature holds
  std::string signature;
};

// Every error is UNAUTHENTICATED, and quotes nothing.
absl::StatusOr<Token> ParseToken(std::string_view text);

}  // namespace furrow::jwt
