#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "server/access/jwt/claims.h"

namespace furrow::jwt {

// The claims of tokens that have been verified, within a limit in bytes. Thread-safe.
//
// It has two halves. When the newer is full the older is dropped, but a token that is used moves to
// the newer first. So tokens in use stay, and no call has a list to reorder.
class TokenCache {
 public:
  explicit TokenCache(size_t most_bytes) : half_bytes_(most_bytes / 2) {}

  std::optional<Claims> Find(std::string_view token);
  void Add(std::string_view token, const Claims& claims);

 private:
  struct Entry {
    std::string token;
    Claims claims;
  };
  // By a hash of the signature. Only a caller who knows all of a token's signature gets as far as
  // comparing texts, so the time that this takes gives no secret away.
  using Half = std::unordered_map<size_t, Entry>;

  const size_t half_bytes_;
  std::mutex mutex_;
  Half newer_;  // guarded by mutex_, as are the two below
  Half older_;
  size_t newer_bytes_ = 0;
};

}  // namespace furrow::jwt
