#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/store/aliases.h"
#include "server/store/owners.h"

namespace furrow {

// NAME, NAME@VERSION or NAME@ALIAS.
struct ModelRef {
  std::string name;
  std::optional<uint32_t> version;
  std::string alias{kDefaultAlias};  // unless there is a version

  // The part after the "@".
  std::string Which() const { return version ? std::to_string(*version) : alias; }
};

absl::StatusOr<ModelRef> ParseModelRef(std::string_view text);

// A name is [OWNER.]NAME, and each part matches [a-z][a-z0-9-]{0,62}. So a name is safe in a path,
// a log line and a metric label.
//
// A name that is not the owner's is NOT_FOUND. Only the name decides that, so the answer tells
// nothing of what is stored.
absl::Status CheckModelName(std::string_view name, std::string_view owner = kAnyOwner);
absl::Status CheckDatasetName(std::string_view name, std::string_view owner = kAnyOwner);
absl::Status CheckFleetName(std::string_view name, std::string_view owner = kAnyOwner);
absl::Status CheckAlias(std::string_view alias);

// OWNER.NAME for a valid NAME that has no owner; anything else as it is.
std::string QualifyName(std::string_view name, std::string_view owner);

// `what` has its article, as in "an owner".
absl::Status CheckNamePart(std::string_view what, std::string_view part);

// A whole number from 1, with no leading zero.
std::optional<uint32_t> ParseVersion(std::string_view text);

}  // namespace furrow
