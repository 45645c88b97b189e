#include "clients/cli/remote/token_source.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "engine/data/status_macros.h"

namespace furrow {
namespace {

absl::StatusOr<std::string> TokenInText(const std::string& text) {
  std::string token(absl::StripAsciiWhitespace(absl::StripPrefix(text, "\xEF\xBB\xBF")));
  // gRPC would abort on other bytes in a header.
  if (std::ranges::all_of(token, absl::ascii_isgraph)) return token;
  return absl::InvalidArgumentError(
      "the token is not one word; expected only a signed token, or the secret that `furrow token "
      "new` printed");
}

absl::StatusOr<std::string> TokenInFile(const std::string& path) {
  ASSIGN_OR_RETURN(const NamedBytes file, LoadFile(path));
  ASSIGN_OR_RETURN(std::string token, TokenInText(file.bytes));
  if (token.empty()) return absl::InvalidArgumentError(path + " is empty");
  return token;
}

}  // namespace

absl::StatusOr<std::unique_ptr<TokenSource>> TokenSource::Of(const ServiceFlags& flags) {
  const std::string& path = flags.token_file;
  auto source = std::make_unique<TokenSource>();
  ASSIGN_OR_RETURN(source->token_, path.empty() ? TokenInText(flags.token) : TokenInFile(path));
  std::error_code ignored;
  if (path != "-" && std::filesystem::is_regular_file(path, ignored)) source->file_ = path;
  return source;
}

std::string TokenSource::Latest() {
  const std::scoped_lock lock(mutex_);
  if (renewable()) token_ = TokenInFile(file_).value_or(token_);
  return token_;
}

}  // namespace furrow
