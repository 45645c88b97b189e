#include "server/access/access.h"

#include <spdlog/spdlog.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "engine/data/status_macros.h"

namespace furrow {

absl::StatusOr<std::unique_ptr<Access>> Access::Load(const AccessOptions& options) {
  if (options.tls_cert.empty() != options.tls_key.empty() ||
      (options.tls_cert.empty() && !options.tls_client_ca.empty())) {
    return absl::InvalidArgumentError("TLS needs both --tls-cert and --tls-key");
  }
  std::unique_ptr<Access> access(new Access());
  if (!options.tokens.empty()) {
    access->files_.try_emplace("tokens", std::vector{options.tokens},
                               std::bind_front(&Access::TakeTokens, access.get()));
  }
  if (!options.tls_cert.empty()) {
    std::vector paths = {options.tls_cert, options.tls_key};
    if (!options.tls_client_ca.empty()) paths.push_back(options.tls_client_ca);
    access->files_.try_emplace("tls", paths,
                               std::bind_front(&Access::TakeCertificates, access.get()));
  }
  for (auto& [what, files] : access->files_) RETURN_IF_ERROR(files.Load());
  return access;
}

absl::Status Access::TakeTokens(const WatchedFiles::Texts& texts) {
  ASSIGN_OR_RETURN(Tokens tokens, Tokens::Parse(texts[0]));
  if (tokens.by_name().empty()) spdlog::warn("there are no tokens, so every call is denied");
  const std::lock_guard lock(mutex_);
  tokens_ = std::make_shared<Tokens>(std::move(tokens));
  return absl::OkStatus();
}

absl::Status Access::TakeCertificates(const WatchedFiles::Texts& texts) {
  const auto client_ca = texts.size() > 2 ? std::optional(texts[2]) : std::nullopt;
  ASSIGN_OR_RETURN(Certificates checked, CheckCertificates(texts[0], texts[1], client_ca));
  const std::lock_guard lock(mutex_);
  certificates_ = std::make_shared<Certificates>(std::move(checked));
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Grant>> Access::Authenticate(
    std::string_view authorization) const {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const Tokens> tokens = tokens_;
  lock.unlock();
  if (tokens == nullptr) return anyone_;
  // The scheme's case does not matter (RFC 9110, 11.1).
  const absl::string_view scheme = "bearer ";
  const absl::string_view header(authorization.data(), authorization.size());
  if (!absl::StartsWithIgnoreCase(header, scheme)) {
    return absl::UnauthenticatedError(
        "the call needs a token, in the header authorization: Bearer TOKEN");
  }
  const absl::string_view secret = absl::StripAsciiWhitespace(header.substr(scheme.size()));
  const Grant* grant = tokens->Find({secret.data(), secret.size()});
  if (grant == nullptr) return absl::UnauthenticatedError("the token is unknown, or was revoked");
  // A copy, so that a long stream does not keep a whole earlier file in memory.
  return std::make_shared<const Grant>(*grant);
}

std::shared_ptr<const Certificates> Access::certificates() const {
  const std::lock_guard lock(mutex_);
  return certificates_;
}

std::map<std::string, bool> Access::Reload() {
  std::map<std::string, bool> good;
  for (auto& [what, files] : files_) {
    files.Look();
    good[what] = files.current();
  }
  return good;
}

}  // namespace furrow
