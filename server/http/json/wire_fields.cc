#include "server/http/json/wire_fields.h"

#include <fmt/format.h>
#include <google/protobuf/timestamp.pb.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/time/time.h"
#include "engine/data/files/cells/iso_time.h"
#include "engine/data/text.h"
#include "server/service/messages/wire_writer.h"

namespace furrow {
namespace {

using google::protobuf::Timestamp;

std::string_view Expected(const Field& field) {
  switch (field.type()) {
    case Field::TYPE_DOUBLE:
      return "a number";
    case Field::TYPE_BOOL:
      return "true or false";
    case Field::TYPE_STRING:
      return "text";
    case Field::TYPE_BYTES:
      return "text in Base64";
    case Field::TYPE_INT32:
      return "a whole number of 32 bits";
    case Field::TYPE_UINT32:
    case Field::TYPE_FIXED32:
      return "a whole number of 32 bits, 0 or more";
    case Field::TYPE_UINT64:
      return "a whole number, 0 or more";
    default:
      return field.message_type() == Timestamp::descriptor()
                 ? "a time with its zone, such as \"2026-04-01T09:30:00Z\""
                 : "an object";
  }
}

template <typename Whole>
bool AppendIfWhole(const Field& field, const std::string& text, std::string& wire) {
  Whole value = 0;
  if (!absl::SimpleAtoi(text, &value)) return false;
  if (field.type() == Field::TYPE_FIXED32) {
    wire::AddFixed32(field.number(), value, wire);
  } else {
    wire::AddWhole(field.number(), value, wire);
  }
  return true;
}

// Abseil's parser would be most of the cost of a fleet's samples, so the readers' quicker one takes
// the usual spelling: with a T and a zone, and no digit finer than it keeps.
std::optional<absl::Time> ParseRfc3339(std::string_view text) {
  constexpr size_t kClockAt = sizeof "2026-04-01";
  constexpr size_t kMostBytesBeforeZone = sizeof "2026-04-01T09:30:00.250" - 1;
  const std::optional<files::IsoTime> usual = files::ParseIsoTime(text);
  if (usual && usual->regular && usual->fine.ahead_of_utc && text[kClockAt - 1] == 'T' &&
      text.find_first_of("Z+-", kClockAt) <= kMostBytesBeforeZone) {
    return absl::FromUnixMillis(
        (usual->WithoutZone().time_since_epoch() + usual->fine.fraction - *usual->fine.ahead_of_utc)
            .count());
  }
  absl::Time time;
  if (!absl::ParseTime(absl::RFC3339_full, std::string(text), &time, nullptr)) return std::nullopt;
  return time;
}

bool AppendIfTime(const Field& field, std::string_view text, std::string& wire) {
  if (field.message_type() != Timestamp::descriptor()) return false;
  const std::optional<absl::Time> time = ParseRfc3339(text);
  if (!time) return false;
  const timespec parts = absl::ToTimespec(*time);
  const wire::Nested stamp(field.number(), wire);
  if (parts.tv_sec != 0) wire::AddWhole(Timestamp::kSecondsFieldNumber, parts.tv_sec, wire);
  if (parts.tv_nsec != 0) wire::AddWhole(Timestamp::kNanosFieldNumber, parts.tv_nsec, wire);
  return true;
}

bool AppendIfValid(const Field& field, const std::string& text, std::string& wire) {
  double number = 0;
  std::string bytes;
  switch (field.type()) {
    case Field::TYPE_DOUBLE:
      return absl::SimpleAtod(text, &number) && AppendNumber(field, number, wire).ok();
    case Field::TYPE_BOOL:
      if (text != "true" && text != "false") return false;
      wire::AddWhole(field.number(), text == "true" ? 1 : 0, wire);
      return true;
    case Field::TYPE_BYTES:
      if (!absl::Base64Unescape(text, &bytes) && !absl::WebSafeBase64Unescape(text, &bytes))
        return false;
      AppendBytes(field, bytes, wire);
      return true;
    case Field::TYPE_INT32:
      return AppendIfWhole<int32_t>(field, text, wire);
    case Field::TYPE_UINT32:
    case Field::TYPE_FIXED32:
      return AppendIfWhole<uint32_t>(field, text, wire);
    case Field::TYPE_UINT64:
      return AppendIfWhole<uint64_t>(field, text, wire);
    default:
      return AppendIfTime(field, text, wire);
  }
}

}  // namespace

void AppendBytes(const Field& field, std::string_view bytes, std::string& wire) {
  wire::AddBytes(field.number(), bytes, wire);
}

absl::Status AppendNumber(const Field& field, double number, std::string& wire) {
  if (field.type() == Field::TYPE_DOUBLE) {
    wire::AddDouble(field.number(), number, wire);
    return absl::OkStatus();
  }
  const bool whole = number == std::trunc(number) && std::abs(number) < 1e19;
  const std::string text = whole ? fmt::format("{:.0f}", number) : ExactNumber(number);
  if (field.type() == Field::TYPE_BYTES || !AppendText(field, text, wire).ok()) {
    return WrongType(field, text);
  }
  return absl::OkStatus();
}

absl::Status AppendText(const Field& field, std::string_view text, std::string& wire) {
  if (field.type() == Field::TYPE_STRING) {
    AppendBytes(field, text, wire);
    return absl::OkStatus();
  }
  return AppendIfValid(field, std::string(text), wire) ? absl::OkStatus()
                                                       : WrongType(field, Quoted(text));
}

absl::Status WrongType(const Field& field, std::string_view found) {
  return Malformed(Format("is %s; expected %s", found, Expected(field)));
}

absl::Status UnknownName(std::string_view kind, std::span<const std::string_view> known,
                         std::string_view name) {
  // Comparing takes time in proportion to the name's length.
  constexpr size_t kMostNameBytes = 128;
  const std::string_view nearest = Nearest(name.substr(0, kMostNameBytes), known);
  const bool plain =
      !name.empty() && name.size() < kMostNameBytes &&
      std::ranges::all_of(
          name, [](char letter) { return absl::ascii_isalnum(letter) || letter == '_'; });
  const std::string hint = nearest.empty() ? "" : Format("; the nearest is %s", nearest);
  return BadField(code::kMalformed, plain ? std::string(name) : Quoted(name),
                  Format("is not a known %s%s", kind, known.empty() ? "; there are none" : hint));
}

}  // namespace furrow
