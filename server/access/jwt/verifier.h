#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "server/access/jwt/claims.h"
#include "server/access/jwt/key_set.h"
#include "server/access/jwt/token_cache.h"

namespace furrow::jwt {

// Turns signed tokens into grants, under one set of keys. New keys get a new verifier, so nothing
// that is cached outlives its key. Thread-safe.
class Verifier {
 public:
  // `suspect_keys` hears of each token that newer keys might verify. It must not block.
  Verifier(KeySet keys, ClaimRules rules, std::function<void()> suspect_keys);

  absl::StatusOr<std::shared_ptr<const Grant>> Authenticate(std::string_view text,
                                                            int64_t now_unix_s);

 private:
  absl::StatusOr<Claims> Verify(std::string_view text) const;

  const KeySet keys_;
  const ClaimRules rules_;
  const std::function<void()> suspect_keys_;
  TokenCache cache_;
};

}  // namespace furrow::jwt
