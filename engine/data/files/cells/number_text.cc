#include "engine/data/files/cells/number_text.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "engine/data/estimate.h"
#include "engine/data/files/cells/letter_pattern.h"

namespace furrow::files {
namespace {

double PlainNumber(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && std::isfinite(value) ? value : kAbsent;
}

// Whether a mark in unsigned `digits` could part thousands: "1.234", but not "0.234" or "1.23".
bool CouldPartThousands(std::string_view digits, size_t mark) {
  return mark >= 1 && mark <= 3 && digits.size() == mark + 4 && digits.front() != '0' &&
         std::ranges::all_of(digits.substr(0, mark), absl::ascii_isdigit) &&
         std::ranges::all_of(digits.substr(mark + 1), absl::ascii_isdigit);
}

// An unsigned number with at most one mark, taken as the decimal mark.
struct Decimal {
  double value;  // absent if the text is no such number
  size_t mark;   // its place, or the text's size
};

[[gnu::noinline]] Decimal LongDecimal(std::string_view digits) {
  size_t mark = 0;
  while (mark < digits.size() && digits[mark] != '.' && digits[mark] != ',') ++mark;
  if (digits.starts_with('-')) return {kAbsent, mark};
  if (mark == digits.size() || digits[mark] == '.') return {PlainNumber(digits), mark};
  std::string pointed(digits);
  pointed[mark] = '.';
  return {PlainNumber(pointed), mark};
}

// Up to 15 digits and their power of ten are exact in a double, so one division rounds correctly
// (Clinger 1990).
Decimal ReadDecimal(std::string_view digits) {
  static constexpr std::array kPowersOfTen = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                              1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  if (digits.empty() || digits.size() > kPowersOfTen.size()) return LongDecimal(digits);
  int64_t whole = 0;
  const auto add_digits_from = [&](size_t at) {
    for (; at < digits.size() && absl::ascii_isdigit(digits[at]); ++at)
      whole = 10 * whole + (digits[at] - '0');
    return at;
  };
  const size_t mark = add_digits_from(0);
  if (mark == digits.size()) return {static_cast<double>(whole), mark};
  const bool marked = mark > 0 && (digits[mark] == '.' || digits[mark] == ',');
  if (!marked || add_digits_from(mark + 1) < digits.size()) return LongDecimal(digits);
  return {static_cast<double>(whole) / kPowersOfTen[digits.size() - mark - 1], mark};
}

double Ungrouped(const std::string& digits, const RE2& form, char decimal_mark) {
  if (!RE2::FullMatch(digits, form)) return kAbsent;
  std::string plain;
  for (const char c : digits) {
    if (c == decimal_mark) {
      plain += '.';
    } else if (absl::ascii_isalnum(c) || c == '-' || c == '+') {
      plain += c;
    }
  }
  return PlainNumber(plain);
}

[[gnu::noinline]] std::optional<NumberText> ParseDecorated(std::string_view text) {
  static const LetterPattern kParts(
      R"(([-+−–]?)([.,]?\d(?:[\d.,'’]|[ \x{a0}\x{202f}\x{2009}]\d)*(?:[eE][-+]?\d+)?))"
      R"([ \x{a0}\x{202f}]*((?:[%°"″\pL].*)?))");
  static const RE2 kWithPoint(R"((\d*|[1-9]\d{0,2}([^\d.eE]\d{3})+)(\.\d*)?([eE][-+]?\d+)?)");
  static const RE2 kWithComma(R"((\d*|[1-9]\d{0,2}([^\d,eE]\d{3})+)(,\d*)?([eE][-+]?\d+)?)");
  re2::StringPiece sign;
  std::string digits;
  re2::StringPiece suffix;
  if (!RE2::FullMatch(text, kParts.For(text), &sign, &digits, &suffix)) return std::nullopt;
  const double factor = sign.empty() || sign == "+" ? 1 : -1;
  const NumberText number{factor * Ungrouped(digits, kWithPoint, '.'),
                          factor * Ungrouped(digits, kWithComma, ','),
                          {suffix.data(), suffix.size()}};
  if (std::isnan(number.with_point) && std::isnan(number.with_comma)) return std::nullopt;
  return number;
}

}  // namespace

[[gnu::flatten]] std::optional<NumberText> ParseNumberText(std::string_view text) {
  if (text.empty() || absl::ascii_isalpha(text.front())) return std::nullopt;
  // Nearly every cell is digits with at most one mark, which needs no regular expression.
  const bool negative = text.front() == '-';
  const std::string_view digits = text.substr(negative ? 1 : 0);
  const auto [size, mark] = ReadDecimal(digits);
  if (std::isnan(size)) return ParseDecorated(text);
  const double value = negative ? -size : size;
  if (mark == digits.size()) return NumberText{value, value};
  const double grouped = CouldPartThousands(digits, mark) ? std::round(value * 1000) : kAbsent;
  return digits[mark] == ',' ? NumberText{grouped, value} : NumberText{value, grouped};
}

std::optional<double> BareNumber(std::string_view text) {
  const std::optional<NumberText> number = ParseNumberText(text);
  if (!number || !number->suffix.empty()) return std::nullopt;
  return std::isnan(number->with_point) ? number->with_comma : number->with_point;
}

[[gnu::noinline]] std::optional<RangeText> ParseRangeText(std::string_view text) {
  static const RE2 kRange(
      R"((\d[\d.,]*) *(?:cm|in|")? *(?:-|–|to|bis) *(\d[\d.,]*(?: *(?:[a-z]+\.?|"))?))");
  re2::StringPiece low;
  re2::StringPiece high;
  if (text.find_first_of("-tb\xe2") == std::string_view::npos ||
      !RE2::FullMatch(text, kRange, &low, &high))
    return std::nullopt;
  return RangeText{{low.data(), low.size()}, {high.data(), high.size()}};
}

}  // namespace furrow::files
