#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "engine/data/files/cells/date_text.h"

namespace furrow::files {

// A date and time as programs write them, such as 2024-03-31T14:30:05.250+02:00.
struct IsoTime {
  Time WithoutZone() const { return date + time_of_day; }

  Date date;
  std::chrono::seconds time_of_day{};
  FineTime fine;
  bool regular = true;  // two digits to each field, no leap second, and no seconds in the zone
};

// RFC 3339, for any year from 0 to 9999. Spaces may stand for the T, a field may lack its leading
// zero, and the zone may lack its colon or its minutes, or be left out.
std::optional<IsoTime> ParseIsoTime(std::string_view text);

}  // namespace furrow::files
