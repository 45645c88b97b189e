#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/access/jwt/token.h"

namespace furrow::jwt {

// The signing keys of one JWKS (RFC 7517). Immutable.
class KeySet {
 public:
  // Passes over keys for encryption and of unknown types, as section 5 asks, and lists those that
  // are damaged or weak in faults(). A set that has only such faulty keys is an error.
  static absl::StatusOr<KeySet> Parse(std::string_view text);

  // UNAUTHENTICATED unless one of the keys signed it.
  absl::Status Verify(const Token& token) const;

  size_t size() const { return keys_.size(); }
  size_t listed() const { return listed_; }  // with those that were left out
  const std::vector<std::string>& faults() const { return faults_; }

 private:
  struct Key {
    std::string id;         // empty if the JWKS gives none
    std::string algorithm;  // likewise
    std::string curve;      // empty for RSA
    std::shared_ptr<EVP_PKEY> public_key;
  };

  size_t listed_ = 0;
  std::vector<Key> keys_;
  std::vector<std::string> faults_;
};

}  // namespace furrow::jwt
