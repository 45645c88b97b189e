#include "engine/data/problem.h"

#include "absl/strings/cord.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

constexpr char kCodeKey[] = "furrow/code";
constexpr char kFieldKey[] = "furrow/field";

std::string Payload(const absl::Status& status, const char* key) {
  return std::string(status.GetPayload(key).value_or(absl::Cord()));
}

}  // namespace

absl::Status BadField(std::string_view code, std::string_view field, std::string_view complaint) {
  absl::Status status = absl::InvalidArgumentError(Format("%s %s", field, complaint));
  // Cord's constructor from a string is a template, which Clang 19 and Debian's GCC name apart.
  status.SetPayload(kCodeKey, absl::Cord(absl::string_view(code.data(), code.size())));
  status.SetPayload(kFieldKey, absl::Cord(absl::string_view(field.data(), field.size())));
  return status;
}

absl::Status MissingField(std::string_view field, std::string_view reason) {
  return BadField(code::kMissingField, field, Format("is missing; %s", reason));
}

Problem ToProblem(const absl::Status& status, std::string_view place) {
  return {Payload(status, kCodeKey), Payload(status, kFieldKey),
          Format("%s%s", place, status.message())};
}

}  // namespace furrow
