#include "engine/data/files/cells/iso_time.h"

#include "absl/strings/ascii.h"

namespace furrow::files {
namespace {

// Takes a time's fields off the front of a text. Once one is wrong, the others mean nothing.
class IsoFields {
 public:
  explicit IsoFields(std::string_view text) : rest_(text) {}

  bool ended() const { return rest_.empty(); }
  bool sound() const { return sound_; }
  bool padded() const { return padded_; }

  bool Take(char mark) {
    const bool found = rest_.starts_with(mark);
    if (found) rest_.remove_prefix(1);
    return found;
  }

  void Require(bool condition) { sound_ = sound_ && condition; }

  void SkipSpaces() {
    while (!rest_.empty() && absl::ascii_isspace(rest_.front())) rest_.remove_prefix(1);
  }

  // Of one digit or two.
  int Number(int most) {
    Require(AtDigit());
    int number = DigitOrZero();
    padded_ = padded_ && AtDigit();
    if (AtDigit()) number = 10 * number + DigitOrZero();
    Require(number <= most);
    return number;
  }

  int NumberAfter(char mark, int most) {
    Require(Take(mark));
    return Number(most);
  }

  int TwoDigits(int most) {
    Require(rest_.size() >= 2 && absl::ascii_isdigit(rest_[1]));
    return Number(most);
  }

  // What follows a decimal point. Finer digits are dropped.
  std::chrono::milliseconds Fraction() {
    Require(AtDigit());
    int thousandths = 100 * DigitOrZero();
    thousandths += 10 * DigitOrZero();
    thousandths += DigitOrZero();
    while (AtDigit()) rest_.remove_prefix(1);
    return std::chrono::milliseconds(thousandths);
  }

 private:
  bool AtDigit() const { return !rest_.empty() && absl::ascii_isdigit(rest_.front()); }

  int DigitOrZero() {
    if (!AtDigit()) return 0;
    const int digit = rest_.front() - '0';
    rest_.remove_prefix(1);
    return digit;
  }

  std::string_view rest_;
  bool sound_ = true;
  bool padded_ = true;
};

Date TakeIsoDate(IsoFields& fields) {
  const int century = fields.TwoDigits(99);
  const std::chrono::year year(100 * century + fields.TwoDigits(99));
  const std::chrono::month month(fields.NumberAfter('-', 12));
  const std::chrono::year_month_day date(year, month,
                                         std::chrono::day(fields.NumberAfter('-', 31)));
  fields.Require(date.ok());
  return fields.sound() ? Date(date) : Date();
}

void TakeIsoClock(IsoFields& fields, IsoTime& time) {
  constexpr int kLeapSecond = 60;
  const std::chrono::hours hour(fields.Number(23));
  const std::chrono::minutes minute(fields.NumberAfter(':', 59));
  const int second = fields.NumberAfter(':', kLeapSecond);
  time.time_of_day = hour + minute + std::chrono::seconds(second);
  if (fields.Take('.')) time.fine.fraction = fields.Fraction();
  if (second < kLeapSecond) return;
  // All of it counts as the next minute's start, so that time does not go back.
  time.fine.fraction = {};
  time.regular = false;
}

void TakeIsoZone(IsoFields& fields, IsoTime& time) {
  if (fields.Take('Z') || fields.Take('z')) {
    time.fine.ahead_of_utc = std::chrono::minutes(0);
    return;
  }
  const int sign = fields.Take('-') ? -1 : 1;
  fields.Require(sign < 0 || fields.Take('+'));
  const auto sixtieths = [&] {
    if (fields.ended()) return 0;
    fields.Take(':');
    return fields.TwoDigits(59);
  };
  const std::chrono::hours hour(fields.TwoDigits(23));
  time.fine.ahead_of_utc = sign * (hour + std::chrono::minutes(sixtieths()));
  time.regular = time.regular && fields.ended();
  time.time_of_day -= sign * std::chrono::seconds(sixtieths());
}

}  // namespace

[[gnu::flatten]] std::optional<IsoTime> ParseIsoTime(std::string_view text) {
  IsoFields fields(text);
  std::optional<IsoTime> result;  // the only one, so that it is built in place
  const Date date = TakeIsoDate(fields);
  if (!fields.sound()) return result;
  IsoTime& time = result.emplace();
  time.date = date;
  if (!fields.Take('T')) fields.SkipSpaces();
  TakeIsoClock(fields, time);
  if (!fields.ended()) TakeIsoZone(fields, time);
  time.regular = time.regular && fields.padded();
  if (!fields.sound() || !fields.ended()) result.reset();
  return result;
}

}  // namespace furrow::files
