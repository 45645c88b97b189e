#pragma once

#include <map>
#include <string>
#include <string_view>

#include "server/access/grant.h"

namespace furrow {

// Lets a scanner find a secret that has leaked into a repository. No signed token begins so.
inline constexpr std::string_view kSecretPrefix = "furrow_";

// A token's secret is furrow_NAME_DIGITS. A file of tokens has only its hash, in a line such as
//
//   name=north-erp scopes=predict,ingest owner=north expires=2030-01-31T12:00:00Z sha256=9f86...
//
// The hash comes last, so that a line that is cut short is an error, not a token without an owner.
struct NewToken {
  std::string secret;
  std::string line;
};

absl::StatusOr<NewToken> MakeToken(const Grant& grant);

// The tokens of one file. Immutable.
class Tokens {
 public:
  struct Entry {
    Grant grant;
    std::string sha256;  // in hex
    size_t line = 0;     // from 1
  };

  // Blank lines are skipped, and so is all from a "#" on. An error never quotes the text, where
  // someone may have pasted a secret.
  static absl::StatusOr<Tokens> Parse(const std::string& text);

  // Null for any but a secret of this file. It may have expired.
  const Grant* Find(std::string_view secret) const;

  const std::map<std::string, Entry, std::less<>>& by_name() const { return by_name_; }

 private:
  std::map<std::string, Entry, std::less<>> by_name_;
};

}  // namespace furrow
