#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "engine/logs/files/fields.h"

// The names and units that logs use for our fields, where they leave no doubt.
namespace furrow::logs {

// What a header may stand for.
struct Meaning {
  Field field = Field::kTime;
  int rank = 0;                // of several for one field, the lowest is read
  const Unit* unit = nullptr;  // null if the field has none, or the header does not tell
  bool unit_stated = false;    // by the header or by --map, and not only by a standard
  bool guess = false;          // like `status`, which is a state only if its words say so
};

std::vector<Meaning> MeaningsOf(std::string_view header);

// A unit of the field as people write it, such as "kph" or "1/min". Null if it is none.
const Unit* UnitSpelled(std::string_view text, Field field);

}  // namespace furrow::logs
