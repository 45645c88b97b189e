#include "server/access/jwt/token_cache.h"

#include <cstring>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/string_view.h"

namespace furrow::jwt {
namespace {

// An upper estimate of what an entry takes beside its token: a node, and a grant with its texts.
constexpr size_t kEntryBytes = 640;

size_t SignatureHash(std::string_view token) {
  // string_view's rfind goes a byte at a time, which would take most of a call's check.
  const auto* dot = static_cast<const char*>(memrchr(token.data(), '.', token.size()));
  if (dot != nullptr) token.remove_prefix(dot - token.data());
  return absl::HashOf(absl::string_view(token.data(), token.size()));
}

}  // namespace

std::optional<Claims> TokenCache::Find(std::string_view token) {
  const size_t hash = SignatureHash(token);
  const auto find_in = [&](const Half& half) -> std::optional<Claims> {
    const auto found = half.find(hash);
    if (found == half.end() || found->second.token != token) return std::nullopt;
    return found->second.claims;
  };
  std::unique_lock lock(mutex_);
  if (std::optional<Claims> claims = find_in(newer_)) return claims;
  std::optional<Claims> claims = find_in(older_);
  lock.unlock();
  if (claims) Add(token, *claims);
  return claims;
}

void TokenCache::Add(std::string_view token, const Claims& claims) {
  const size_t hash = SignatureHash(token);
  const size_t bytes = token.size() + kEntryBytes;
  Entry entry{std::string(token), claims};
  Half dropped;  // freed after the lock is given back
  const std::lock_guard lock(mutex_);
  if (newer_bytes_ + bytes > half_bytes_) {
    dropped = std::exchange(older_, std::exchange(newer_, {}));
    newer_bytes_ = 0;
  }
  if (newer_.try_emplace(hash, std::move(entry)).second) newer_bytes_ += bytes;
}

}  // namespace furrow::jwt
