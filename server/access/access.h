#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "server/access/access_options.h"
#include "server/access/certificates.h"
#include "server/access/tokens.h"
#include "server/access/watched_files.h"

namespace furrow {

class WatchedUrl;
namespace jwt {
struct ClaimRules;
class Verifier;
}  // namespace jwt

// A replica's tokens, signing keys and certificates, as their files or URL last had them.
// Thread-safe, but for Reload.
class Access {
 public:
  static absl::StatusOr<std::unique_ptr<Access>> Load(const AccessOptions& options);

  ~Access();

  // From the value of an `authorization` header. With neither a file of tokens nor a JWKS, anyone
  // may do anything. Never waits for a file or the network.
  absl::StatusOr<std::shared_ptr<const Grant>> Authenticate(std::string_view authorization) const;

  // Null without TLS.
  std::shared_ptr<const Certificates> certificates() const;

  // For one thread, a few times a second. Says of "tokens", "jwks" and "tls", if they are in use,
  // whether their sources are good.
  std::map<std::string, bool> Reload();

 private:
  explicit Access(std::function<int64_t()> now_unix_s);

  absl::Status WatchKeys(const AccessOptions& options);
  absl::Status TakeKeys(const jwt::ClaimRules& rules, const std::string& text);
  absl::Status TakeTokens(const WatchedFiles::Texts& texts);
  absl::Status TakeCertificates(const WatchedFiles::Texts& texts);

  const std::shared_ptr<const Grant> anyone_ =
      std::make_shared<Grant>(Grant{.scopes = scope::kAny});
  const std::function<int64_t()> now_unix_s_;
  std::map<std::string, WatchedFiles> files_;
  std::unique_ptr<WatchedUrl> keys_url_;  // null unless the JWKS is at a URL
  mutable std::mutex mutex_;
  std::shared_ptr<const Tokens> tokens_;  // guarded by mutex_, as are the next two
  std::shared_ptr<jwt::Verifier> verifier_;
  std::shared_ptr<const Certificates> certificates_;
  std::jthread key_fetcher_;  // last, so that it stops first
};

}  // namespace furrow
