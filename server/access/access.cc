#include "server/access/access.h"

#include <spdlog/spdlog.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "engine/data/status_macros.h"
#include "server/access/expiry.h"
#include "server/access/fetch.h"
#include "server/access/jwt/verifier.h"
#include "server/access/watched_url.h"
#include "server/threads/periodic.h"

namespace furrow {
namespace {

constexpr std::chrono::seconds kFetchPatience(10);
// How soon the fetcher notices that a fetch is due.
constexpr std::chrono::milliseconds kFetcherPause(100);

// The service would otherwise look guarded to its operator, and admit anyone.
absl::Status CheckNoRuleLacksKeys(const AccessOptions& options) {
  const bool has_rules = !options.jwt_issuer.empty() || !options.jwt_audience.empty() ||
                         !options.jwt_operator_claim.empty() ||
                         options.jwt_owner_claim != AccessOptions().jwt_owner_claim;
  if (!has_rules || !options.jwks.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError("the --jwt flags need --jwks, for the provider's keys");
}

}  // namespace

Access::Access(std::function<int64_t()> now_unix_s) : now_unix_s_(std::move(now_unix_s)) {}

Access::~Access() = default;

absl::StatusOr<std::unique_ptr<Access>> Access::Load(const AccessOptions& options) {
  if (options.tls_cert.empty() != options.tls_key.empty() ||
      (options.tls_cert.empty() && !options.tls_client_ca.empty())) {
    return absl::InvalidArgumentError("TLS needs both --tls-cert and --tls-key");
  }
  RETURN_IF_ERROR(CheckNoRuleLacksKeys(options));
  std::unique_ptr<Access> access(new Access(options.now_unix_s));
  if (!options.jwks.empty()) RETURN_IF_ERROR(access->WatchKeys(options));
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

absl::Status Access::WatchKeys(const AccessOptions& options) {
  ASSIGN_OR_RETURN(const jwt::ClaimRules rules, jwt::ClaimRules::From(options));
  const auto take = std::bind_front(&Access::TakeKeys, this, rules);
  if (!absl::StrContains(options.jwks, "://")) {
    files_.try_emplace("jwks", std::vector{options.jwks},
                       [take](const WatchedFiles::Texts& texts) { return take(texts[0]); });
    return absl::OkStatus();
  }
  // Messages name the flag, as a URL may hold a secret.
  const std::stop_source stopping;
  keys_url_ = std::make_unique<WatchedUrl>(
      "the JWKS at --jwks",
      std::bind_front(FetchUrl, options.jwks, kFetchPatience, stopping.get_token()), take);
  RETURN_IF_ERROR(keys_url_->Load(std::chrono::steady_clock::now()));
  // A thread of its own, so that a provider that hangs delays no revocation in a file.
  key_fetcher_ = std::jthread([this, stopping](const std::stop_token& stop) mutable {
    const std::stop_callback end_fetch(stop, [&] { stopping.request_stop(); });
    while (Pause(stop, kFetcherPause)) keys_url_->Look(std::chrono::steady_clock::now());
  });
  return absl::OkStatus();
}

absl::Status Access::TakeKeys(const jwt::ClaimRules& rules, const std::string& text) {
  ASSIGN_OR_RETURN(jwt::KeySet keys, jwt::KeySet::Parse(text));
  for (const std::string& fault : keys.faults()) {
    spdlog::warn("the JWKS's {}, so it is left out", fault);
  }
  spdlog::info("{} of the JWKS's {} keys can verify tokens", keys.size(), keys.listed());
  if (keys.size() == 0) spdlog::warn("the JWKS has no signing keys, so signed tokens are denied");
  auto verifier = std::make_shared<jwt::Verifier>(std::move(keys), rules, [this] {
    if (keys_url_ != nullptr) keys_url_->AskForFetch();
  });
  const std::lock_guard lock(mutex_);
  verifier_.swap(verifier);  // the old one's cache is freed after the lock is given back
  return absl::OkStatus();
}

absl::Status Access::TakeTokens(const WatchedFiles::Texts& texts) {
  ASSIGN_OR_RETURN(Tokens tokens, Tokens::Parse(texts[0]));
  if (tokens.by_name().empty()) spdlog::warn("there are no tokens, so the file admits nobody");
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
  const std::shared_ptr<jwt::Verifier> verifier = verifier_;
  lock.unlock();
  if (tokens == nullptr && verifier == nullptr) return anyone_;
  // The scheme's case does not matter (RFC 9110, 11.1).
  const absl::string_view scheme = "bearer ";
  const absl::string_view header(authorization.data(), authorization.size());
  if (!absl::StartsWithIgnoreCase(header, scheme)) {
    return absl::UnauthenticatedError(
        "the call needs a token, in the header authorization: Bearer TOKEN");
  }
  const absl::string_view stripped = absl::StripAsciiWhitespace(header.substr(scheme.size()));
  const std::string_view secret(stripped.data(), stripped.size());
  if (verifier != nullptr && !secret.starts_with(kSecretPrefix)) {
    return verifier->Authenticate(secret, now_unix_s_());
  }
  const Grant* grant = tokens == nullptr ? nullptr : tokens->Find(secret);
  if (grant == nullptr) return absl::UnauthenticatedError("the token is unknown, or was revoked");
  RETURN_IF_ERROR(CheckNotExpired(*grant, now_unix_s_()));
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
  if (keys_url_ != nullptr) good["jwks"] = keys_url_->current();
  return good;
}

}  // namespace furrow
