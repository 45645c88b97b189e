#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <ctime>
#include <iostream>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "clients/cli/commands/serve_commands.h"
#include "clients/cli/io/output.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/access/expiry.h"
#include "server/access/tokens.h"

namespace furrow {
namespace {

constexpr char kHeading[] = "# Furrow's tokens, as hashes. Deleting a line revokes its token.\n";

absl::Status CannotWrite(const std::string& path) {
  return absl::UnavailableError(
      Format("cannot write %s: %s", path, std::generic_category().message(errno)));
}

absl::StatusOr<Tokens> Parse(const NamedBytes& file) {
  absl::StatusOr<Tokens> tokens = Tokens::Parse(file.bytes);
  if (tokens.ok()) return tokens;
  return absl::InvalidArgumentError(Format("%s: %s", file.name, tokens.status().message()));
}

// Rewrites the file in place, which keeps its owner and mode, and reaches a container that has it
// mounted. Other commands wait meanwhile.
absl::Status Edit(const std::string& path, bool create,
                  const std::function<absl::Status(const Tokens&, std::string& text)>& edit) {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC | (create ? O_CREAT : 0), 0600);
  if (file < 0) return CannotWrite(path);
  const absl::Cleanup close_file = [file] { close(file); };
  flock(file, LOCK_EX);
  ASSIGN_OR_RETURN(NamedBytes now, LoadFile(path));
  ASSIGN_OR_RETURN(const Tokens tokens, Parse(now));
  const auto before = std::ssize(now.bytes);
  RETURN_IF_ERROR(edit(tokens, now.bytes));
  const auto size = std::ssize(now.bytes);
  if (pwrite(file, now.bytes.data(), size, 0) == size && ftruncate(file, size) == 0 &&
      fsync(file) == 0) {
    return absl::OkStatus();
  }
  // On a full disk, half of a new line would spoil the file.
  absl::Status failure = CannotWrite(path);
  return ftruncate(file, before) == 0 ? failure : CannotWrite(path);
}

std::string ExpiryCell(const Grant& grant) {
  if (!grant.expire_unix_s) return "(never)";
  const bool valid = CheckNotExpired(grant, std::time(nullptr)).ok();
  return FormatUtc(*grant.expire_unix_s) + (valid ? "" : " (expired)");
}

}  // namespace

absl::Status RunTokenNew(const TokenFlags& flags) {
  ASSIGN_OR_RETURN(const Scopes scopes, ParseScopes(absl::StrJoin(flags.scopes, ",")));
  Grant grant{flags.name, scopes, flags.owner, flags.max_stored_mib};
  if (!flags.expires.empty()) {
    ASSIGN_OR_RETURN(grant.expire_unix_s, ParseExpiry(flags.expires, std::time(nullptr)));
  }
  ASSIGN_OR_RETURN(const NewToken token, MakeToken(grant));
  RETURN_IF_ERROR(Edit(flags.file, /*create=*/true, [&](const Tokens& tokens, std::string& text) {
    if (tokens.by_name().contains(flags.name)) {
      return absl::AlreadyExistsError(
          Format("%s has a token %s; revoke it, or choose another name", flags.file, flags.name));
    }
    if (text.empty()) text = kHeading;
    text += (text.ends_with('\n') ? "" : "\n") + token.line + "\n";
    return absl::OkStatus();
  }));
  std::cout << token.secret << '\n';
  Tell("note",
       Format("%s has only the token's hash, so the secret cannot be shown again.", flags.file));
  return absl::OkStatus();
}

absl::Status RunTokenList(const TokenFlags& flags) {
  ASSIGN_OR_RETURN(const NamedBytes file, LoadFile(flags.file));
  ASSIGN_OR_RETURN(const Tokens tokens, Parse(file));
  Sheet sheet = {{"name", "scopes", "owner", "max_stored_mib", "expires"}};
  for (const auto& [name, entry] : tokens.by_name()) {
    const std::optional<size_t> most = entry.grant.allowance().most_bytes;
    sheet.push_back({name, ScopeNames(entry.grant.scopes),
                     entry.grant.owner.empty() ? "(all)" : entry.grant.owner,
                     most ? std::to_string(*most >> 20) : "(no limit)", ExpiryCell(entry.grant)});
  }
  WriteAligned(sheet, 1, std::cout);
  return absl::OkStatus();
}

absl::Status RunTokenRevoke(const TokenFlags& flags) {
  RETURN_IF_ERROR(Edit(flags.file, /*create=*/false, [&](const Tokens& tokens, std::string& text) {
    const auto named = tokens.by_name().find(flags.name);
    if (named == tokens.by_name().end()) {
      return absl::NotFoundError(
          Format("%s has no token of that name; `furrow token list` has the names", flags.file));
    }
    std::vector<std::string> lines = absl::StrSplit(text, '\n');
    lines.erase(lines.begin() + static_cast<ptrdiff_t>(named->second.line) - 1);
    text = absl::StrJoin(lines, "\n");
    return absl::OkStatus();
  }));
  std::cout << "Revoked " << flags.name << ".\n";
  return absl::OkStatus();
}

}  // namespace furrow
