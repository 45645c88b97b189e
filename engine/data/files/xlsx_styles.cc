#include "engine/data/files/xlsx_styles.h"

#include <re2/re2.h>

#include <cmath>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include "engine/data/files/date_text.h"
#include "engine/data/files/xml_archive.h"
#include "engine/data/text.h"

namespace furrow::files {
namespace {

// ECMA-376 part 1, 18.8.30; 27 to 36 and 50 to 58 are the East Asian dates.
NumberStyle BuiltInStyle(int id) {
  const auto within = [id](int first, int last) { return id >= first && id <= last; };
  if (within(9, 10)) return NumberStyle::kPercent;
  if (within(18, 21) || within(32, 33) || within(45, 47)) return NumberStyle::kTime;
  if (within(14, 22) || within(27, 36) || within(50, 58)) return NumberStyle::kDate;
  return NumberStyle::kPlain;
}

NumberStyle StyleOfCode(std::string code) {
  // Quoted and escaped text, padding, colors and locales say nothing about the number.
  static const RE2 kDecoration(R"re((?i)"[^"]*"|[\\_*].|\[[^\]]*\]|general|standard)re");
  RE2::GlobalReplace(&code, kDecoration, "");
  const auto has = [&](const char* any) { return code.find_first_of(any) != std::string::npos; };
  if (has("dDyY")) return NumberStyle::kDate;
  if (has("hHmMsS")) return NumberStyle::kTime;
  return has("%") ? NumberStyle::kPercent : NumberStyle::kPlain;
}

}  // namespace

std::vector<NumberStyle> ReadNumberStyles(pugi::xml_node style_sheet) {
  std::unordered_map<int, NumberStyle> custom;
  for (const pugi::xml_node format : Children(Child(style_sheet, "numFmts"), "numFmt")) {
    custom[format.attribute("numFmtId").as_int()] =
        StyleOfCode(format.attribute("formatCode").value());
  }
  std::vector<NumberStyle> styles;
  for (const pugi::xml_node style : Children(Child(style_sheet, "cellXfs"), "xf")) {
    const int id = style.attribute("numFmtId").as_int();
    styles.push_back(custom.contains(id) ? custom[id] : BuiltInStyle(id));
  }
  return styles;
}

std::string StyledNumber(double value, NumberStyle style, bool dates_from_1904, TimeDetail detail) {
  // A spreadsheet keeps 15 digits, so 0.07 is 7% and not 7.000000000000001%.
  if (style == NumberStyle::kPercent) return Format("%.15g%%", 100 * value);
  // A time beyond a year is a whole timestamp that shows only its clock.
  const bool only_clock = style == NumberStyle::kTime && value >= 0 && value < 366;
  if (style == NumberStyle::kPlain || (!only_clock && !FromSerial(value, dates_from_1904))) {
    return ExactNumber(value);
  }
  const int64_t ms = detail == TimeDetail::kMilliseconds ? std::llround(value * 86'400'000)
                                                         : 1000 * std::llround(value * 86'400);
  const int64_t seconds = ms / 1000;
  const std::string fraction = ms % 1000 == 0 ? "" : Format(".%03d", ms % 1000);
  if (only_clock) {
    return Format("%02d:%02d:%02d%s", seconds / 3600, seconds / 60 % 60, seconds % 60, fraction);
  }
  const std::optional<Time> time = FromSerial(seconds / 86'400.0, dates_from_1904);
  if (!time) return ExactNumber(value);
  const Date date = std::chrono::floor<std::chrono::days>(*time);
  return *time == date && fraction.empty() ? FormatDate(date) : FormatTime(*time) + fraction;
}

}  // namespace furrow::files
