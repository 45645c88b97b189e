#include "server/registry/model_ref.h"

#include <algorithm>
#include <charconv>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

constexpr std::string_view kPartRule =
    "a lower-case letter, then up to 62 lower-case letters, digits or hyphens";

bool IsPart(std::string_view part) {
  const auto letter = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto allowed = [&](char c) { return letter(c) || (c >= '0' && c <= '9') || c == '-'; };
  return !part.empty() && part.size() <= 63 && letter(part[0]) &&
         std::ranges::all_of(part, allowed);
}

absl::Status CheckName(std::string_view kind, std::string_view name, std::string_view owner) {
  const size_t dot = name.find('.');
  if (!IsPart(name.substr(0, dot)) ||
      (dot != std::string_view::npos && !IsPart(name.substr(dot + 1)))) {
    return absl::InvalidArgumentError(Format(
        "%s is not a %s name; expected [OWNER.]NAME, each part %s", Quoted(name), kind, kPartRule));
  }
  if (Owns(owner, name)) return absl::OkStatus();
  return absl::NotFoundError(Format("there is no %s %s for this token, whose names are like %s.%s",
                                    kind, name, owner, name.substr(dot + 1)));
}

}  // namespace

absl::Status CheckModelName(std::string_view name, std::string_view owner) {
  return CheckName("model", name, owner);
}

absl::Status CheckDatasetName(std::string_view name, std::string_view owner) {
  return CheckName("dataset", name, owner);
}

absl::Status CheckFleetName(std::string_view name, std::string_view owner) {
  return CheckName("fleet", name, owner);
}

std::string QualifyName(std::string_view name, std::string_view owner) {
  if (owner == kAnyOwner || !IsPart(name)) return std::string(name);
  std::string full;
  full.reserve(owner.size() + 1 + name.size());
  full.append(owner).append(".").append(name);
  return full;
}

absl::Status CheckAlias(std::string_view alias) { return CheckNamePart("an alias", alias); }

absl::Status CheckNamePart(std::string_view what, std::string_view part) {
  if (IsPart(part)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      Format("%s is not %s; expected %s", Quoted(part), what, kPartRule));
}

std::optional<uint32_t> ParseVersion(std::string_view text) {
  uint32_t version = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), version);
  if (error != std::errc() || end != text.end() || text[0] == '0') return std::nullopt;
  return version;
}

absl::StatusOr<ModelRef> ParseModelRef(std::string_view text) {
  const size_t at = text.find('@');
  RETURN_IF_ERROR(CheckModelName(text.substr(0, at)));
  ModelRef ref{std::string(text.substr(0, at))};
  if (at == std::string_view::npos) return ref;
  const std::string_view which = text.substr(at + 1);
  ref.version = ParseVersion(which);
  if (ref.version) return ref;
  if (!IsPart(which)) {
    return absl::InvalidArgumentError(
        Format("%s is neither a version, from 1, nor an alias: %s", Quoted(which), kPartRule));
  }
  ref.alias = which;
  return ref;
}

}  // namespace furrow
