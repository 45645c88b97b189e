#include "server/access/jwt/verifier.h"

#include "engine/data/status_macros.h"

namespace furrow::jwt {
namespace {

// Each half holds about 10,000 tokens of 1 KiB.
constexpr size_t kCacheBytes = size_t{32} << 20;

}  // namespace

Verifier::Verifier(KeySet keys, ClaimRules rules, std::function<void()> suspect_keys)
    : keys_(std::move(keys)),
      rules_(std::move(rules)),
      suspect_keys_(std::move(suspect_keys)),
      cache_(kCacheBytes) {}

absl::StatusOr<Claims> Verifier::Verify(std::string_view text) const {
  ASSIGN_OR_RETURN(const Token token, ParseToken(text));
  absl::Status signed_by_a_key = keys_.Verify(token);
  if (signed_by_a_key.ok()) return rules_.Read(token.claims);
  // Not only for an unknown kid: a provider may give a new key the old one's, or none.
  suspect_keys_();
  return signed_by_a_key;
}

absl::StatusOr<std::shared_ptr<const Grant>> Verifier::Authenticate(std::string_view text,
                                                                    int64_t now_unix_s) {
  std::optional<Claims> claims = cache_.Find(text);
  if (!claims) {
    ASSIGN_OR_RETURN(claims, Verify(text));
    cache_.Add(text, *claims);
  }
  RETURN_IF_ERROR(claims->CheckTime(now_unix_s));
  return std::move(claims->grant);
}

}  // namespace furrow::jwt
