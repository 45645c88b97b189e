#include "engine/logs/files/tables/times.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>

#include "engine/data/files/cells/iso_time.h"
#include "engine/data/files/cells/number_text.h"
#include "engine/data/files/text/text_normalization.h"
#include "engine/data/status_macros.h"

namespace furrow::logs {
namespace {

using files::Sheet;
using std::chrono::milliseconds;

constexpr int64_t kDayMs = 86'400'000;

template <typename Duration>
int64_t Ms(Duration duration) {
  return std::chrono::duration_cast<milliseconds>(duration).count();
}

int64_t Bounded(int64_t time_ms) { return std::clamp(time_ms, kNoTime, kLatestTimeMs); }

// Times from 1973 to 5138 have sizes that tell their unit. Smaller ones count from a log's start.
const Unit* EpochUnit(double typical) {
  if (typical < 1e8) return nullptr;
  if (typical < 1e11) return FindUnit("s");
  if (typical < 1e14) return FindUnit("ms");
  return FindUnit(typical < 1e17 ? "us" : "ns");
}

// Dates from 1982 to 2064 that lost their format. As seconds they would span less than one, or be
// closer together than any logger's and yet all fall on whole seconds as days.
bool AreSpreadsheetDays(std::span<const double> sorted) {
  constexpr double kFastestStepS = 0.004;
  const double span = sorted.back() - sorted.front();
  if (sorted.front() < 30'000 || sorted.back() > 60'000 || span == 0) return false;
  const auto on_a_second = [](double days) {
    return std::abs(std::remainder(days * 86'400, 1)) < 0.1;
  };
  return span < 1 ||
         (span < kFastestStepS * sorted.size() && std::ranges::all_of(sorted, on_a_second));
}

// Of a time of day that is written as hhmmss. kNoTime if it is none.
int64_t ClockMs(double number) {
  const double seconds = std::fmod(number, 100);
  const double minutes = std::fmod(std::floor(number / 100), 100);
  const bool valid = number >= 0 && number < 240'000 && minutes < 60 && seconds < 60;
  return valid ? std::llround((std::floor(number / 10'000) * 3600 + minutes * 60 + seconds) * 1000)
               : kNoTime;
}

// Seconds from the start would begin near zero, and not leap from 59 to 100.
bool AreClocks(std::span<const double> sorted, std::string_view first_text, bool dated) {
  constexpr size_t kDigits = 6;
  if (std::ranges::count(sorted, kNoTime, ClockMs) > std::ssize(sorted) / 100) return false;
  const bool padded = first_text.starts_with('0') &&
                      first_text.substr(0, first_text.find_first_of(".,")).size() == kDigits;
  const bool leaps = std::floor(sorted.front() / 100) != std::floor(sorted.back() / 100);
  const bool late =
      sorted[sorted.size() / 2] >= 10'000 && (sorted.front() >= 10'000 || sorted.back() >= 235'000);
  return (padded || late) && (leaps || dated);
}

int64_t InstantMs(int64_t written_ms, const files::FineTime& fine) {
  return Bounded(written_ms + Ms(fine.fraction) -
                 Ms(fine.ahead_of_utc.value_or(std::chrono::minutes(0))));
}

}  // namespace

std::optional<int64_t> ZonedTimeMs(std::string_view text) {
  const std::optional<files::IsoTime> time = files::ParseIsoTime(text);
  if (!time || !time->fine.ahead_of_utc) return std::nullopt;
  return InstantMs(Ms(time->WithoutZone().time_since_epoch()), time->fine);
}

bool TimeReader::AreNumbers(const Source& times) {
  constexpr size_t kCompactDigits = 14;  // 20240331143005
  const std::string_view text = times.cells.At(0, 0);
  if (times.meaning.unit == nullptr && text.size() == kCompactDigits &&
      files::ParseDateText(text)) {
    return false;
  }
  const std::optional<files::NumberText> number = files::ParseNumberText(text);
  return number && (number->suffix.empty() ||
                    FindWrittenUnit(number->suffix, QuantityOf(Field::kTime)) != nullptr);
}

TimeReader::Count TimeReader::CountOf(const Source& times, std::span<const double> numbers,
                                      bool dated) {
  constexpr int64_t kDaysTo1970 = 25'569;
  constexpr Count kSeconds{1000};
  // With a unit, the numbers have come as seconds.
  if (times.meaning.unit != nullptr) return kSeconds;
  std::vector<double> sorted;
  std::ranges::copy_if(numbers, std::back_inserter(sorted), [](double one) { return one >= 0; });
  std::ranges::sort(sorted);
  if (sorted.empty()) return kSeconds;
  if (const Unit* unit = EpochUnit(sorted[(sorted.size() - 1) / 2])) return {unit->scale * 1000};

  const std::string& name = times.cells.columns.front().header;
  const bool days = AreSpreadsheetDays(sorted);
  const bool clock = !days && AreClocks(sorted, times.cells.At(0, 0), dated);
  const char* reading = clock ? "a time of day (hhmmss)" : "seconds from the start";
  notes_.push_back(Format("%s: %s was read as %s. If it is not, use --map %s.", times.cells.file,
                          Quoted(name), days ? "a spreadsheet's days" : reading,
                          Quoted(name + (days || clock ? "=time:s" : "=time:ms"))));
  local_ = days;
  return days ? Count{kDayMs, -kDaysTo1970 * kDayMs} : Count{kSeconds.step_ms, 0, clock};
}

absl::StatusOr<std::vector<int64_t>> TimeReader::FromNumbers(const Source& times,
                                                             std::span<const double> numbers,
                                                             const Source* dates) {
  // Six digits are a date in too many orders.
  if (dates != nullptr && !files::ParseDateText(dates->cells.At(0, 0))) dates = nullptr;
  if (!count_ || times.replaces) count_ = CountOf(times, numbers, dates != nullptr);
  if (count_->clock) {
    std::vector<Clock> clocks;
    clocks.reserve(numbers.size());
    for (const double number : numbers) clocks.push_back({ClockMs(number)});
    return OnTheirDays(times, clocks, dates);
  }
  std::vector<int64_t> times_ms;
  times_ms.reserve(numbers.size());
  for (const double number : numbers) {
    const double ms = std::min<double>(count_->zero_ms + number * count_->step_ms, kLatestTimeMs);
    times_ms.push_back(ms >= 0 ? std::llround(ms) : kNoTime);
  }
  return times_ms;
}

int64_t TimeReader::Instant(int64_t written_ms, const files::FineTime& fine) {
  local_ = local_ || !fine.ahead_of_utc;
  return InstantMs(written_ms, fine);
}

absl::StatusOr<files::DateCells> TimeReader::ReadDates(const Sheet& cells) {
  const files::Binding binding{.quantity = &QuantityOf(Field::kDate)};
  if (order_ == DateOrder::kUnknown) order_ = files::OrderShown(cells, 0, /*series=*/false, notes_);
  return files::ReadDates(cells, binding, order_, notes_);
}

absl::StatusOr<std::vector<int64_t>> TimeReader::FromClocks(const Source& times,
                                                            const Source* dates) {
  std::vector<Clock> clocks(times.rows.size());
  for (size_t cell = 0; cell < clocks.size(); ++cell) {
    const auto clock = files::ParseTimeOfDay(times.cells.At(cell, 0), &clocks[cell].fine);
    if (!clock) {
      return files::Refusal("%s; expected a time of day, such as 14:30:05.",
                            times.cells.Describe(cell, 0));
    }
    clocks[cell].ms = Ms(*clock);
  }
  return OnTheirDays(times, clocks, dates);
}

absl::StatusOr<std::vector<int64_t>> TimeReader::OnTheirDays(const Source& times,
                                                             std::span<const Clock> clocks,
                                                             const Source* dates) {
  files::DateCells days;
  if (dates != nullptr) {
    ASSIGN_OR_RETURN(days, ReadDates(dates->cells));
  }
  std::vector<int64_t> times_ms(clocks.size(), kNoTime);
  const std::span<const uint32_t> day_rows = dates ? dates->rows : std::span<const uint32_t>();
  size_t next_day = 0;
  for (size_t cell = 0; cell < clocks.size(); ++cell) {
    auto [clock_ms, fine] = clocks[cell];
    if (clock_ms == kNoTime) continue;
    // Without a date, a step of over half a day has passed midnight, one way or the other.
    const int64_t step_ms = clock_ms - last_clock_ms_.value_or(clock_ms);
    if (step_ms < -kDayMs / 2) day_ms_ += kDayMs;
    if (step_ms > kDayMs / 2 && day_ms_ > 0) day_ms_ -= kDayMs;
    last_clock_ms_ = clock_ms;
    for (; next_day < day_rows.size() && day_rows[next_day] <= times.rows[cell]; ++next_day) {
      if (days[next_day]) day_ms_ = Ms(days[next_day]->date.time_since_epoch());
    }
    if (dates == nullptr) fine.ahead_of_utc.reset();
    times_ms[cell] = Instant(day_ms_ + clock_ms, fine);
  }
  return times_ms;
}

absl::StatusOr<std::vector<int64_t>> TimeReader::FromTexts(const Source& times,
                                                           const Source* dates) {
  if (files::ParseTimeOfDay(times.cells.At(0, 0))) return FromClocks(times, dates);
  std::vector<int64_t> times_ms(times.rows.size(), kNoTime);
  std::vector<uint32_t> others;
  for (uint32_t cell = 0; cell < times_ms.size(); ++cell) {
    const std::string_view text = times.cells.At(cell, 0);
    // Nearly every log has this form, and here its stray times may lie in any year.
    if (const std::optional<files::IsoTime> time = files::ParseIsoTime(text)) {
      times_ms[cell] = Instant(Ms(time->WithoutZone().time_since_epoch()), time->fine);
    } else if (!text.starts_with("0000-00")) {  // as some write until their receiver has the date
      others.push_back(cell);
    }
  }
  if (others.empty()) return times_ms;
  const Sheet rest = times.cells.View(0, times.cells.columns.front().header, others);
  ASSIGN_OR_RETURN(const files::DateCells read, ReadDates(rest));
  for (size_t index = 0; index < others.size(); ++index) {
    const std::optional<files::DateCell>& cell = read[index];
    if (!cell) continue;
    times_ms[others[index]] =
        Instant(Ms(cell->date.time_since_epoch()) + Ms(cell->time_of_day), cell->fine);
  }
  return times_ms;
}

}  // namespace furrow::logs
