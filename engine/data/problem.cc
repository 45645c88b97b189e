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
  status.SetPayload(kCodeKey, absl::Cord(std::string(code)));
  status.SetPayload(kFieldKey, absl::Cord(std::string(field)));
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
