#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "server/access/access_options.h"
#include "server/access/certificates.h"
#include "server/access/tokens.h"
#include "server/access/watched_files.h"

namespace furrow {

// A replica's tokens and certificates, as their files last had them. Thread-safe, but for Reload.
class Access {
 public:
  static absl::StatusOr<std::unique_ptr<Access>> Load(const AccessOptions& options);

  // From the value of an `authorization` header. With no file of tokens, anyone may do anything.
  absl::StatusOr<std::shared_ptr<const Grant>> Authenticate(std::string_view authorization) const;

  // Null without TLS.
  std::shared_ptr<const Certificates> certificates() const;

  // For one thread, a few times a second. Says of "tokens" and "tls", if they are in use, whether
  // their files are good.
  std::map<std::string, bool> Reload();

 private:
  Access() = default;

  absl::Status TakeTokens(const WatchedFiles::Texts& texts);
  absl::Status TakeCertificates(const WatchedFiles::Texts& texts);

  const std::shared_ptr<const Grant> anyone_ =
      std::make_shared<Grant>(Grant{.scopes = scope::kAny});
  std::map<std::string, WatchedFiles> files_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Tokens> tokens_;  // guarded by mutex_, as is certificates_
  std::shared_ptr<const Certificates> certificates_;
};

}  // namespace furrow
