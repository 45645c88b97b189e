#include "server/access/jwt/token.h"

#include <algorithm>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/access/jwt/encoding.h"

namespace furrow::jwt {
namespace {

absl::Status NotAToken() {
  return absl::UnauthenticatedError(
      "the token is not a signed JWT; expected HEADER.CLAIMS.SIGNATURE, each in base64url");
}

absl::Status ReadHeader(const Json& header, Token& token) {
  token.algorithm = FindAlgorithm(TextMember(header, "alg"));
  if (token.algorithm == nullptr) {
    return absl::UnauthenticatedError(
        Format("the token's alg is not accepted; expected one of %s", AlgorithmNames()));
  }
  for (const char* name : {"jku", "x5u", "jwk"}) {
    if (!header.contains(name)) continue;
    return absl::UnauthenticatedError(
        Format("the token's header has %s, but keys come only from the service's --jwks", name));
  }
  // It lists extensions that a reader must understand, and we know none (RFC 7515, 4.1.11).
  if (header.contains("crit")) {
    return absl::UnauthenticatedError("the token's header has crit, but no extension is supported");
  }
  if (const Json* id = Member(header, "kid"); id != nullptr && !id->is_string()) {
    return absl::UnauthenticatedError("the token's kid is not a string");
  }
  token.key_id = TextMember(header, "kid");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Token> ParseToken(std::string_view text) {
  if (text.size() > kMostTokenBytes) {
    return absl::UnauthenticatedError(
        Format("the token has %d bytes, and the limit is %d; have it issued with fewer claims",
               text.size(), kMostTokenBytes));
  }
  if (std::ranges::count(text, '.') != 2) return NotAToken();
  const size_t first_dot = text.find('.');
  const std::string_view signed_text = text.substr(0, text.rfind('.'));
  const std::optional<Json> header =
      ParseObject(DecodeBase64Url(text.substr(0, first_dot)).value_or(""));
  std::optional<std::string> claims = DecodeBase64Url(signed_text.substr(first_dot + 1));
  std::optional<std::string> signature = DecodeBase64Url(text.substr(signed_text.size() + 1));
  if (!header || !claims || !signature) return NotAToken();

  Token token{
      .signed_text = signed_text, .claims = *std::move(claims), .signature = *std::move(signature)};
  RETURN_IF_ERROR(ReadHeader(*header, token));
  return token;
}

}  // namespace furrow::jwt
