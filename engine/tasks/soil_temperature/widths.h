#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "engine/tasks/fitted.h"
#include "engine/tasks/soil_temperature/anchor.h"
#include "engine/tasks/soil_temperature/stages.h"

namespace furrow {

// The conditions under which soil temperature's intervals are calibrated.

inline constexpr std::array kHistoryDays = {1, 2, 4, 7, 14, 30, 60, 90, 180, 365};

// Which of the optional weather a history has.
enum class Inputs { kAll, kNoRain, kMeanOnly };
inline constexpr std::array kAllInputs = {Inputs::kAll, Inputs::kNoRain, Inputs::kMeanOnly};

// Few records of bare soil are longer than a year, so all its histories from this length on are one
// condition.
inline constexpr int kLongBareHistoryDays = 30;

Condition HistoryCondition(int days, Inputs inputs, bool bare);
Condition GapCondition(int filled_days, bool bare);
Condition ProbeCondition(size_t source, int lag, bool record, bool bare);

// All of the above.
std::vector<Condition> SiteConditions();

// What a day's widths depend on in the weather before it.
struct HistoryKind {
  Inputs inputs = Inputs::kAll;
  int length = -1;  // its place in kHistoryDays; -1 while the memory is empty
  int filled_days = 0;

  // A model that `reads_skew` and lacks it takes the widths of a history without rain, which was
  // tried without either.
  static HistoryKind Of(const WeatherMemory& memory, bool reads_skew) {
    const bool knows_all = memory.knows_rain() && (!reads_skew || memory.knows_skew());
    Inputs inputs = knows_all ? Inputs::kAll : Inputs::kNoRain;
    if (!memory.knows_range()) inputs = Inputs::kMeanOnly;
    int length = kHistoryDays.size() - 1;
    while (length >= 0 && kHistoryDays[length] > memory.age()) --length;
    return {inputs, length, std::min(static_cast<int>(memory.guessed_days()), kMostFilledDays)};
  }

  bool operator==(const HistoryKind&) const = default;
};

// One depth's calibrated widths, laid out for a look-up a day.
class DepthWidths {
 public:
  DepthWidths() = default;
  DepthWidths(const Fitted& fitted, const SoilStages& stages, size_t depth);

  Width ForHistory(const HistoryKind& kind) const;
  Width ForProbe(size_t source, const Anchor& anchor) const;

  // Adds the error of having filled the latest days.
  Width WithGap(Width width, const HistoryKind& kind) const;

 private:
  using ByLag = std::array<Width, kProbeLags.size()>;

  std::array<std::array<Width, kHistoryDays.size()>, kAllInputs.size()> history_;
  ByDepth<std::array<ByLag, 2>> probe_;  // by source, then without and with a record
  std::array<double, kMostFilledDays> gap_extra_{};
};

}  // namespace furrow
