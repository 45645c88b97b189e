#include "server/access/tokens.h"

#include <openssl/crypto.h>

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/access/expiry.h"
#include "server/registry/model_ref.h"
#include "server/store/digest.h"

namespace furrow {
namespace {

// 256 random bits, which need no slow hash.
constexpr size_t kDigits = 64;

absl::Status CheckGrant(const Grant& grant) {
  RETURN_IF_ERROR(CheckNamePart("a token's name", grant.name));
  if (grant.scopes == 0) return absl::InvalidArgumentError("a token needs a scope");
  return grant.owner.empty() ? absl::OkStatus() : CheckNamePart("an owner", grant.owner);
}

// False for a field that is unknown or has no valid value.
bool ReadField(const std::string& key, const std::string& value, Tokens::Entry& entry) {
  if (key == "name" || key == "owner") {
    (key == "name" ? entry.grant.name : entry.grant.owner) = value;
    return CheckNamePart(key, value).ok();
  }
  if (key == "scopes") {
    entry.grant.scopes = ParseScopes(value).value_or(0);
    return entry.grant.scopes != 0;
  }
  if (key == "expires") {
    entry.grant.expire_unix_s = ParseUtc(value);
    return entry.grant.expire_unix_s.has_value();
  }
  if (uint32_t mib = 0; key == "max_stored_mib" && absl::SimpleAtoi(value, &mib)) {
    entry.grant.max_stored_mib = mib;
    return true;
  }
  entry.sha256 = absl::AsciiStrToLower(value);
  return key == "sha256" && value.size() == kDigits &&
         std::ranges::all_of(value, absl::ascii_isxdigit);
}

absl::StatusOr<Tokens::Entry> ReadEntry(const std::vector<std::string>& words, size_t line) {
  Tokens::Entry entry{.line = line};
  std::vector<std::string> keys;
  for (const std::string& word : words) {
    const std::pair<std::string, std::string> field = absl::StrSplit(word, absl::MaxSplits('=', 1));
    if (std::ranges::count(keys, field.first) > 0 || !ReadField(field.first, field.second, entry)) {
      return absl::InvalidArgumentError(
          Format("line %d, field %d, is not valid; expected name=NAME scopes=%s [owner=OWNER] "
                 "[max_stored_mib=N] [expires=TIME] sha256=HASH, as `furrow token new` writes",
                 line, keys.size() + 1, ScopeNames(scope::kAny)));
    }
    keys.push_back(field.first);
  }
  if (keys.back() == "sha256" && CheckGrant(entry.grant).ok()) return entry;
  return absl::InvalidArgumentError(
      Format("line %d needs a name and scopes, and sha256 as its last field", line));
}

}  // namespace

absl::StatusOr<NewToken> MakeToken(const Grant& grant) {
  RETURN_IF_ERROR(CheckGrant(grant));
  NewToken token{Format("%s%s_%s", kSecretPrefix, grant.name, RandomHex(kDigits)),
                 Format("name=%s scopes=%s", grant.name, ScopeNames(grant.scopes))};
  if (!grant.owner.empty()) token.line += " owner=" + grant.owner;
  if (grant.max_stored_mib) token.line += Format(" max_stored_mib=%d", *grant.max_stored_mib);
  if (grant.expire_unix_s) token.line += " expires=" + FormatUtc(*grant.expire_unix_s);
  token.line += " sha256=" + HexSha256(token.secret);
  return token;
}

absl::StatusOr<Tokens> Tokens::Parse(const std::string& text) {
  Tokens tokens;
  size_t number = 0;
  for (const absl::string_view line :
       absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"), '\n')) {
    ++number;
    // A comment would otherwise swallow the tokens after it.
    if (absl::StrContains(absl::StripTrailingAsciiWhitespace(line), '\r')) {
      return absl::InvalidArgumentError(
          Format("line %d has a carriage return inside it; end lines with LF or CRLF", number));
    }
    const std::vector<std::string> words =
        absl::StrSplit(line.substr(0, line.find('#')), absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (words.empty()) continue;
    ASSIGN_OR_RETURN(const Entry entry, ReadEntry(words, number));
    if (const auto [first, added] = tokens.by_name_.emplace(entry.grant.name, entry); !added) {
      return absl::InvalidArgumentError(
          Format("line %d has the same name as line %d", number, first->second.line));
    }
  }
  return tokens;
}

const Grant* Tokens::Find(std::string_view secret) const {
  if (!secret.starts_with(kSecretPrefix)) return nullptr;
  const std::string_view rest = secret.substr(kSecretPrefix.size());
  const auto named = by_name_.find(rest.substr(0, rest.find('_')));
  // The same work whether or not the name is known, and however much of the hash matches.
  static const std::string no_hash(kDigits, '-');
  const std::string& stored = named == by_name_.end() ? no_hash : named->second.sha256;
  const bool same = CRYPTO_memcmp(HexSha256(secret).data(), stored.data(), kDigits) == 0;
  return same ? &named->second.grant : nullptr;
}

}  // namespace furrow
