#include "server/access/jwt/claims.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/access/expiry.h"
#include "server/access/jwt/encoding.h"
#include "server/registry/model_ref.h"

namespace furrow::jwt {
namespace {

// For a provider whose clock is ahead of ours. Expiry has none: a caller renews ahead of time.
constexpr int64_t kNotBeforeLeewaySeconds = 60;
// OpenID Connect Core 1.0 allows a subject 255 ASCII characters.
constexpr size_t kMostSubjectBytes = 255;

// The claim of that very name, which may be a URL, or else the one at that dotted path. A path
// through anything but objects gives JSON's null, which is not the same as no claim.
const Json* FindClaim(const Json& claims, std::string_view name) {
  static const Json unreadable;
  if (!claims.is_object()) return &unreadable;
  if (const Json* whole = Member(claims, name)) return whole;
  for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
    if (const Json* outer = Member(claims, name.substr(0, dot))) {
      return FindClaim(*outer, name.substr(dot + 1));
    }
  }
  return nullptr;
}

// Providers give scopes as one string with spaces, or as a list.
bool HasScope(const Json* claim, std::string_view scope) {
  if (claim == nullptr || !claim->is_string()) return IsOrHas(claim, scope);
  const std::vector<std::string> words = absl::StrSplit(claim->get<std::string>(), ' ');
  return std::ranges::count(words, scope) > 0;
}

absl::StatusOr<Scopes> ReadScopes(const Json& claims) {
  Scopes scopes = 0;
  for (const Scopes one : scope::kEach) {
    for (const char* name : {"scope", "scp"}) {
      if (HasScope(Member(claims, name), ScopeNames(one))) scopes |= one;
    }
  }
  if (scopes != 0) return scopes;
  return absl::PermissionDeniedError(
      Format("the token has none of %s in its claim scope or scp", ScopeNames(scope::kAny, ", ")));
}

bool IsOperator(const Json& claims, const ClaimRules& rules) {
  if (rules.operator_claim.empty()) return false;
  const Json* claim = FindClaim(claims, rules.operator_claim);
  if (rules.operator_claim == "scope" || rules.operator_claim == "scp") {
    return HasScope(claim, rules.operator_value);
  }
  if (claim != nullptr && (claim->is_boolean() || claim->is_number_integer())) {
    return claim->dump() == rules.operator_value;
  }
  return IsOrHas(claim, rules.operator_value);
}

// Empty for an operator. A token that has the owner claim at all is never one.
absl::StatusOr<std::string> ReadOwner(const Json& claims, const ClaimRules& rules) {
  const Json* claim = FindClaim(claims, rules.owner_claim);
  if (claim == nullptr) {
    if (IsOperator(claims, rules)) return std::string();
    return absl::UnauthenticatedError(
        Format("the token has no claim %s to name its owner, and is not an operator's",
               rules.owner_claim));
  }
  if (!claim->is_string()) {
    return absl::UnauthenticatedError(
        Format("the token's claim %s is a JSON %s; expected an owner's name as a string",
               rules.owner_claim, claim->type_name()));
  }
  std::string owner = claim->get<std::string>();
  const absl::Status valid = CheckNamePart("an owner", owner);
  if (valid.ok()) return owner;
  return absl::UnauthenticatedError(
      Format("in the token's claim %s, %s", rules.owner_claim, valid.message()));
}

// One word of ASCII, as logs, history and terminals can show it: other bytes are percent-encoded.
std::string ReadSubject(const Json& claims) {
  std::string subject;
  for (const char* name : {"sub", "client_id", "azp"}) {
    if (subject.empty()) subject = TextMember(claims, name);
  }
  std::string word;
  for (const unsigned char byte : subject) {
    const bool plain = absl::ascii_isgraph(byte) && byte != '%';
    const std::string next = plain ? Format("%c", byte) : Format("%%%02X", byte);
    if (word.size() + next.size() > kMostSubjectBytes) break;
    word += next;
  }
  return word.empty() ? "(unnamed)" : word;
}

absl::StatusOr<int64_t> ReadTime(const Json& claims, std::string_view name) {
  const Json* claim = Member(claims, name);
  if (claim == nullptr) return absl::UnauthenticatedError(Format("the token has no %s", name));
  const double unix_s = claim->is_number() ? claim->get<double>() : -1;
  if (unix_s >= 0 && unix_s <= kLatestUnixSeconds) return static_cast<int64_t>(unix_s);
  return absl::UnauthenticatedError(
      Format("the token's %s is not a time; expected a number of seconds since 1970", name));
}

absl::Status CheckParties(const Json& claims, const ClaimRules& rules) {
  if (const std::string issuer = TextMember(claims, "iss"); issuer != rules.issuer) {
    return absl::UnauthenticatedError(
        Format("the token's iss is %s; expected exactly \"%s\"", Quoted(issuer), rules.issuer));
  }
  if (IsOrHas(Member(claims, "aud"), rules.audience)) return absl::OkStatus();
  return absl::UnauthenticatedError(
      Format("the token is not for this service: its aud lacks \"%s\"", rules.audience));
}

}  // namespace

absl::Status Claims::CheckTime(int64_t now_unix_s) const {
  if (now_unix_s + kNotBeforeLeewaySeconds >= not_before_unix_s) {
    return CheckNotExpired(*grant, now_unix_s);
  }
  return absl::UnauthenticatedError(Format("the token is not valid before %s, and it is now %s",
                                           FormatUtc(not_before_unix_s), FormatUtc(now_unix_s)));
}

absl::StatusOr<ClaimRules> ClaimRules::From(const AccessOptions& options) {
  if (options.jwt_issuer.empty() || options.jwt_audience.empty()) {
    return absl::InvalidArgumentError(
        "--jwks needs --jwt-issuer and --jwt-audience, or a token for any other service would do");
  }
  if (options.jwt_owner_claim.empty()) {
    return absl::InvalidArgumentError("--jwt-owner-claim is empty");
  }
  const std::pair<std::string, std::string> claim =
      absl::StrSplit(options.jwt_operator_claim, absl::MaxSplits('=', 1));
  if (!options.jwt_operator_claim.empty() && (claim.first.empty() || claim.second.empty())) {
    return absl::InvalidArgumentError(
        Format("--jwt-operator-claim is %s; expected CLAIM=VALUE, such as groups=furrow-operators",
               Quoted(options.jwt_operator_claim)));
  }
  if (claim.first == options.jwt_owner_claim) {
    return absl::InvalidArgumentError(
        "--jwt-operator-claim names the owner claim, which an operator's token must not have");
  }
  return ClaimRules{options.jwt_issuer, options.jwt_audience, options.jwt_owner_claim, claim.first,
                    claim.second};
}

absl::StatusOr<Claims> ClaimRules::Read(std::string_view json) const {
  const std::optional<Json> claims = ParseObject(json);
  if (!claims) {
    return absl::UnauthenticatedError(
        "the token's claims are not a JSON object with each name once and at most 16 levels");
  }
  RETURN_IF_ERROR(CheckParties(*claims, *this));
  Grant grant{.name = ReadSubject(*claims)};
  Claims read;
  ASSIGN_OR_RETURN(grant.expire_unix_s, ReadTime(*claims, "exp"));
  if (claims->contains("nbf")) {
    ASSIGN_OR_RETURN(read.not_before_unix_s, ReadTime(*claims, "nbf"));
  }
  ASSIGN_OR_RETURN(grant.owner, ReadOwner(*claims, *this));
  ASSIGN_OR_RETURN(grant.scopes, ReadScopes(*claims));
  read.grant = std::make_shared<const Grant>(std::move(grant));
  return read;
}

}  // namespace furrow::jwt
