#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/access/access_options.h"
#include "server/access/grant.h"

namespace furrow::jwt {

// What a verified token says, which holds for as long as its key does.
struct Claims {
  std::shared_ptr<const Grant> grant;  // always with a name and an expiry
  int64_t not_before_unix_s = 0;

  // UNAUTHENTICATED before and after the token's time.
  absl::Status CheckTime(int64_t now_unix_s) const;
};

// What the operator asks of a token's claims.
struct ClaimRules {
  std::string issuer;
  std::string audience;
  std::string owner_claim;
  std::string operator_claim;  // empty if every token must have an owner
  std::string operator_value;

  static absl::StatusOr<ClaimRules> From(const AccessOptions& options);

  // Only for a token whose signature holds, since errors tell what the service expects.
  absl::StatusOr<Claims> Read(std::string_view json) const;
};

}  // namespace furrow::jwt
