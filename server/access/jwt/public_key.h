#pragma once

#include <openssl/types.h>

#include <memory>

#include "absl/status/statusor.h"
#include "server/access/jwt/encoding.h"

namespace furrow::jwt {

// OpenSSL's form of one JSON Web Key (RFC 7518, section 6; RFC 8037). Null for a type or curve that
// none of our algorithms uses, and an error for a key that is damaged, weak or secret.
absl::StatusOr<std::shared_ptr<EVP_PKEY>> ReadPublicKey(const Json& key);

}  // namespace furrow::jwt
