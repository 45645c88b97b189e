#include "server/access/jwt/key_set.h"

#include "engine/data/text.h"
#include "server/access/jwt/public_key.h"

namespace furrow::jwt {
namespace {

// Bounds the time that checking a set's keys takes.
constexpr size_t kMostKeys = 100;
// Bounds the work for a token that names no key, and leaves room for a rotation.
constexpr size_t kMostKeysTried = 4;

bool IsForSignatures(const Json& key) {
  if (key.contains("use") && TextMember(key, "use") != "sig") return false;
  return !key.contains("key_ops") || IsOrHas(Member(key, "key_ops"), "verify");
}

}  // namespace

absl::StatusOr<KeySet> KeySet::Parse(std::string_view text) {
  const std::optional<Json> document = ParseObject(text);
  const Json* keys = document ? Member(*document, "keys") : nullptr;
  if (keys == nullptr || !keys->is_array()) {
    return absl::InvalidArgumentError(
        document && document->contains("jwks_uri")
            ? "this is the provider's configuration; give --jwks the URL in its jwks_uri"
            : R"(this is not a whole JWKS; expected JSON of the form {"keys": [...]})");
  }
  if (keys->size() > kMostKeys) {
    return absl::InvalidArgumentError(
        Format("the JWKS has %d keys, and the limit is %d", keys->size(), kMostKeys));
  }
  KeySet set;
  for (const Json& key : *keys) {
    const size_t number = ++set.listed_;
    if (!IsForSignatures(key)) continue;
    const absl::StatusOr<std::shared_ptr<EVP_PKEY>> read = ReadPublicKey(key);
    if (!read.ok()) {
      set.faults_.push_back(Format("key %d %s", number, read.status().message()));
    } else if (*read != nullptr) {
      const std::string curve = TextMember(key, "kty") == "RSA" ? "" : TextMember(key, "crv");
      set.keys_.push_back({TextMember(key, "kid"), TextMember(key, "alg"), curve, *read});
    }
  }
  if (!set.keys_.empty() || set.faults_.empty()) return set;
  return absl::InvalidArgumentError("the JWKS has no usable key: " + set.faults_.front());
}

absl::Status KeySet::Verify(const Token& token) const {
  const Algorithm& algorithm = *token.algorithm;
  bool named = false;
  size_t tried = 0;
  for (const Key& key : keys_) {
    if (!token.key_id.empty() && !key.id.empty() && key.id != token.key_id) continue;
    named = true;
    // The key decides what it may be used for, never the token (RFC 8725, 3.1).
    if (key.curve != algorithm.curve) continue;
    if (!key.algorithm.empty() && key.algorithm != algorithm.name) continue;
    if (++tried > kMostKeysTried) {
      return absl::UnauthenticatedError("the token needs a kid that tells the many keys apart");
    }
    if (SignatureHolds(algorithm, *key.public_key, token.signed_text, token.signature)) {
      return absl::OkStatus();
    }
  }
  if (tried > 0) return absl::UnauthenticatedError("the token's signature is not valid");
  if (named) {
    return absl::UnauthenticatedError(
        Format("the token's alg is %s, which its key is not for", algorithm.name));
  }
  return absl::UnauthenticatedError(
      "the token's key is unknown, or was withdrawn; if the key is new, retry in a few seconds");
}

}  // namespace furrow::jwt
