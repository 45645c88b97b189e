#include "engine/data/files/cells/numbers.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <re2/re2.h>
#include "engine/data/files/cells/number_text.h"
#include "engine/data/files/columns/stated_units.h"
#include "engine/data/files/exports/export_format.h"
#include "engine/data/files/text/text_normalization.h"
#include "engine/data/table.h"
#include "engine/data/vocabulary.h"

namespace furrow::files {
namespace {

// What NOAA (-9999, -99), DWD (-999) and Campbell's loggers (-7999, -6999) write for no value.
constexpr double kMissingNumbers[] = {-99,   -99.9, -99.99, -999,    -999.9, -999.99,
                                      -6999, -7999, -9999,  -9999.9, -99999, -999999};

// A column is plainly text once this many more cells are not numbers than are.
constexpr size_t kTextLead = 20;

// And what NOAA's older weather files write.
constexpr double kHighMissingNumbers[] = {99.99, 999, 999.9, 9999, 9999.9, 99999};

// Missing, by US weather services and by SILO; and a rain too small to measure.
constexpr std::string_view kNoReadingWords[] = {"m", "mv", "miss", "***", "****", "///", "////"};
constexpr std::string_view kTraceWords[] = {"t", "tr", "trace"};
constexpr std::string_view kUndetectedWords[] = {"nd", "n.d.", "n.n.", "bdl", "lod", "loq"};

bool IsMissingNumber(double value) {
  return value <= kMissingNumbers[0] && std::ranges::count(kMissingNumbers, value) > 0;
}

bool IsWeather(const Quantity& quantity) {
  return quantity.roll_up != RollUp::kMean || quantity.unit == "degC" || quantity.unit == "m/s";
}

// What a lab measures, or a column that may be.
bool HasDetectionLimit(const Quantity* quantity) {
  return quantity == nullptr || quantity->min == quantity->max || quantity->unit == "pct" ||
         quantity->unit.ends_with("/kg");
}

// With no valid range to go by, a mark is missing only from -999 down, and only if it lies far
// below the column's other values.
void DropMissingNumbers(std::vector<double>& values) {
  double lowest = 0;
  for (const double value : values) {
    if (value < lowest && !IsMissingNumber(value)) lowest = value;
  }
  for (double& value : values) {
    if (value <= -999 && value < 2 * lowest && IsMissingNumber(value)) value = kAbsent;
  }
}

[[gnu::noinline]] std::string_view EndOfRange(std::string_view text, RangeEnd end) {
  const std::optional<RangeText> range = ParseRangeText(text);
  if (!range) return text;
  return end == RangeEnd::kLow ? range->low : range->high;
}

}  // namespace

DecimalMark MarksSeen::Only() const {
  if (point == comma) return DecimalMark::kUnknown;
  return point ? DecimalMark::kPoint : DecimalMark::kComma;
}

bool IsMissingMark(double written) {
  return IsMissingNumber(written) || written == 9999 || written == 999.9;
}

// The reading of a cell is inlined here, but for the rare parts that are marked noinline.
[[gnu::flatten]] NumberColumn::NumberColumn(const Sheet& sheet, const Binding& binding,
                                            DecimalMark given, BadRows* bad, RangeEnd end)
    : sheet_(sheet),
      binding_(binding),
      target_unit_(binding.quantity == nullptr ? nullptr : UnitOf(*binding.quantity)),
      given_(given),
      end_(end),
      rain_(binding.quantity != nullptr && binding.name == quantity::kPrecipitation.name),
      values_(sheet.rows.size(), kAbsent) {
  for (size_t row = 0; row < values_.size() && (bad != nullptr || others_ < numbers_ + kTextLead);
       ++row) {
    if (Read(row, given)) {
      ++numbers_;
    } else if (!ReadMark(row) && (others_++ == 0 || bad != nullptr)) {
      status_ = sheet.Refuse(row, binding.column, binding.name, Complaint(row), bad);
    }
  }
  // "<5" alone makes no column of numbers: it may be a class.
  if (status_.ok() && binding.quantity == nullptr && numbers_ == 0 && !undetected_.empty())
    status_ = sheet.Refuse(undetected_.front(), binding.column, binding.name,
                           "; expected a number.", nullptr);
  if (!status_.ok()) values_ = std::vector<double>();
}

std::string_view NumberColumn::TextAt(size_t row) const {
  const std::string_view text = sheet_.At(row, binding_.column);
  return end_ == RangeEnd::kNone ? text : EndOfRange(text, end_);
}

bool NumberColumn::Read(size_t row, DecimalMark mark) {
  std::optional<NumberText> number = ParseNumberText(TextAt(row));
  if (!number) return false;
  // "0-30 cm" has one unit for both its ends.
  if (end_ == RangeEnd::kLow) {
    if (const auto range = ParseRangeText(sheet_.At(row, binding_.column)))
      number->suffix = ParseNumberText(range->high).value_or(*number).suffix;
  }
  if (sheet_.IsStoredNumber(row, binding_.column)) mark = DecimalMark::kPoint;
  if (mark == DecimalMark::kUnknown) {
    const bool point = !std::isnan(number->with_point);
    const bool comma = !std::isnan(number->with_comma);
    if (point && comma && number->with_point != number->with_comma) in_doubt_.push_back(row);
    marks_.point = marks_.point || !comma;
    marks_.comma = marks_.comma || !point;
    mark = point ? DecimalMark::kPoint : DecimalMark::kComma;
  }

  const double written = mark == DecimalMark::kPoint ? number->with_point : number->with_comma;
  const Unit* unit = number->suffix.empty() ? binding_.unit : UnitOfCell(number->suffix);
  const bool plain =
      number->suffix.empty() || (number->suffix == "%" && binding_.quantity == nullptr);
  if (unit == nullptr && !plain) return false;
  double value =
      unit == nullptr || unit == target_unit_ ? written : Convert(written, *unit, *target_unit_);
  if (!std::isfinite(value)) return false;
  // KNMI's mark for a trace.
  if (rain_ && written == -1 && unit != nullptr && unit->name == "tenth_mm") value = 0;
  values_[row] = IsMark(written, value, unit) ? kAbsent : value;
  return true;
}

// A mark is judged as it is written: -99 °F is no temperature, though -72.8 °C would be valid. But
// -99 is a real longitude, and in tenths a real frost.
bool NumberColumn::IsMark(double written, double value, const Unit* unit) const {
  const Quantity* quantity = binding_.quantity;
  if (quantity == nullptr || std::abs(written) < 99) return false;
  if (written > 0) {
    return (value > quantity->max || (rain_ && written >= 9999)) && IsWeather(*quantity) &&
           std::ranges::count(kHighMissingNumbers, written) > 0;
  }
  const bool tenths = unit != nullptr && unit->name.starts_with("tenth_");
  return IsMissingNumber(written) &&
         (value < quantity->min || (written < quantity->min && !tenths));
}

[[gnu::noinline]] bool NumberColumn::ReadMark(size_t row) {
  const std::string_view text = sheet_.At(row, binding_.column);
  if (IsMissingWord(text) || (binding_.quantity != nullptr && IsOneOf(text, kNoReadingWords)))
    return true;
  if (rain_ && (IsOneOf(text, kTraceWords) || text.starts_with("<0"))) {
    values_[row] = 0;
    return true;
  }
  if (!HasDetectionLimit(binding_.quantity)) return false;
  const std::string_view limit = text.starts_with('<') ? Trimmed(text.substr(1)) : "";
  const bool undetected = IsOneOf(text, kUndetectedWords) || IsOneOf(limit, kUndetectedWords) ||
                          limit == "DL" || limit == "BG" || ParseNumberText(limit);
  if (undetected) undetected_.push_back(row);
  return undetected;
}

[[gnu::noinline]] const Unit* NumberColumn::UnitOfCell(std::string_view suffix) const {
  if (target_unit_ == nullptr) return nullptr;
  const Unit* unit = FindWrittenUnit(suffix, *binding_.quantity);
  // A flux rolls up differently from a sum, which only a whole column can do.
  if (unit == nullptr || IsMeanFlux(unit) != IsMeanFlux(binding_.unit)) return nullptr;
  return !binding_.unit_given || AreAlike(*unit, *binding_.unit) ? unit : nullptr;
}

[[gnu::noinline]] std::string NumberColumn::Complaint(size_t row) const {
  const std::optional<NumberText> number = ParseNumberText(TextAt(row));
  if (number && number->suffix.empty() && given_ != DecimalMark::kUnknown)
    return Format(", which does not fit --decimal %s.",
                  given_ == DecimalMark::kPoint ? "point" : "comma");
  if (number && binding_.unit_given &&
      FindWrittenUnit(number->suffix, *binding_.quantity) != nullptr &&
      !AreAlike(*FindWrittenUnit(number->suffix, *binding_.quantity), *binding_.unit)) {
    return Format(", but --map says that the column is in %s.", binding_.unit->name);
  }
  const bool formula = sheet_.At(row, binding_.column).starts_with('=');
  return formula ? "; expected a number. Open the workbook and save it, so that its formulas are "
                   "calculated."
                 : "; expected a number.";
}

void NumberColumn::DropFlagged() {
  const RE2 bad(std::string(sheet_.format->bad_flag));
  for (size_t row = 0; row < values_.size(); ++row) {
    if (!IsPresent(values_[row]) || !RE2::FullMatch(sheet_.At(row, *binding_.flag_column), bad))
      continue;
    values_[row] = kAbsent;
    ++flagged_;
  }
}

std::string NumberColumn::Note() const {
  if (flagged_ > 0) {
    return Format("%s: %d of the values of %s failed the publisher's checks, and were left absent.",
                  sheet_.file, flagged_, Quoted(sheet_.columns[binding_.column].label));
  }
  if (undetected_.empty()) return "";
  return Format("%s, which is below what the lab can detect, and was left absent%s.",
                sheet_.Describe(undetected_.front(), binding_.column),
                undetected_.size() > 1 ? Format(", as were %d more", undetected_.size() - 1) : "");
}

void NumberColumn::Testify(MarksSeen& file) const {
  if (!status_.ok()) return;
  const auto has_point = [this](size_t row) {
    return sheet_.At(row, binding_.column).find('.') != std::string_view::npos;
  };
  file.point = file.point || marks_.point ||
               (sheet_.points_are_decimal && std::ranges::any_of(in_doubt_, has_point));
  file.comma = file.comma || marks_.comma;
}

absl::StatusOr<std::vector<double>> NumberColumn::Finish(const MarksSeen& file) {
  if (!status_.ok()) return status_;
  const DecimalMark mark = marks_.point || marks_.comma ? marks_.Only() : file.Only();
  if (!in_doubt_.empty() && mark == DecimalMark::kUnknown) {
    const size_t row = in_doubt_.front();
    const NumberText number = *ParseNumberText(TextAt(row));
    return Refusal("%s, which is %s with --decimal point and %s with --decimal comma. Give one.",
                   sheet_.Describe(row, binding_.column), ExactNumber(number.with_point),
                   ExactNumber(number.with_comma));
  }
  for (const size_t row : in_doubt_) Read(row, mark);
  if (binding_.quantity == nullptr) DropMissingNumbers(values_);
  if (binding_.flag_column) DropFlagged();
  return std::move(values_);
}

}  // namespace furrow::files
