#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/model/predictions.h"
#include "engine/model/split.h"

namespace furrow {

// A serialized artifact::HeldOut: every training line's fingerprint, with `predicted` for those
// that `split` held out.
std::string RecordHeldOut(const TrainingRows& rows, const Split& split,
                          const LineValues& predicted);

// What an earlier version's record says of today's lines.
struct Recalled {
  bool known = false;      // false if the record is empty or damaged
  std::vector<bool> seen;  // whether that version was trained on the line
  LineValues predicted;    // while the line was held out; absent if it never was
};

Recalled RecallHeldOut(std::string_view record, const TrainingRows& rows);

}  // namespace furrow
