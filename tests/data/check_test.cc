#include "engine/data/check.h"

#include "engine/data/date.h"
#include "engine/data/problem.h"
#include "engine/data/text.h"
#include "engine/data/units.h"
#include "engine/data/vocabulary.h"
#include "tests/support/matchers.h"

namespace furrow {
namespace {

namespace q = quantity;

template <typename T>
absl::Status Check(const Quantity& quantity, T cell) {
  return CheckCell(quantity, {std::string(quantity.name), std::vector<T>{std::move(cell)}}, 0);
}

TEST(CheckTest, NamesTheFieldValueLimitAndLikelySlip) {
  Problem problem = ToProblem(Check(q::kConeIndex, 1.2));
  problem.row = 3;

  EXPECT_EQ(problem.Message(), "rows[3].cone_index_kpa is 1.2; expected 50 to 7000. Is it in MPa?");
  EXPECT_EQ(problem.code, "out_of_range");
  EXPECT_EQ(problem.field, "cone_index_kpa");
}

TEST(CheckTest, StatesOnlyTheLowerLimitOfAQuantityWithNoUpperOne) {
  EXPECT_THAT(Check(q::kPtoPower, -4.0), IsRefused("is -4; expected 0 or more."));
}

TEST(CheckTest, GuessesTheUnitThatWouldMakeAValueValid) {
  EXPECT_THAT(Check(q::kAirTempMax, 75.0), IsRefused("Fahrenheit"));
  EXPECT_THAT(Check(q::kAirTempMax, 293.0), IsRefused("kelvins"));
  EXPECT_THAT(Check(q::kFieldEfficiency, 0.8), IsRefused("a fraction"));
  EXPECT_THAT(Check(q::kRed, 2852.0), IsRefused("s2_dn_offset"));
  EXPECT_THAT(Check(q::kAirTempMax, -9999.0), IsRefused("missing value"));
}

TEST(CheckTest, PassesTheEndsOfARangeAndAnAbsentValue) {
  for (const double value : {50.0, 7000.0, kAbsent})
    EXPECT_THAT(Check(q::kConeIndex, value), IsOk());
}

TEST(CheckTest, RefusesWhatIsNotOfTheQuantitysKind) {
  EXPECT_THAT(Check<double>(q::kWidth, INFINITY), IsRefused("NaN or infinite"));
  EXPECT_THAT(Check(q::kToolCount, 2.5), IsRefused("whole number"));
  EXPECT_THAT(Check<std::string>(q::kWidth, "wide"), IsRefused("expected a number"));
  EXPECT_THAT(Check<std::string>(q::kDrive, "awd"), IsRefused("2wd, mfwd, 4wd"));
  EXPECT_THAT(Check<std::string>(q::kDate, "2023-02-29"), IsRefused("YYYY-MM-DD"));
  EXPECT_THAT(Check(q::kId, std::string(129, 'x')), IsRefused("at most 128"));
}

TEST(UnitsTest, ConvertsWithinADimension) {
  const auto convert = [](double value, const char* from, const char* to) {
    return Convert(value, *FindUnit(from), *FindUnit(to));
  };
  EXPECT_NEAR(convert(212, "degF", "degC"), 100, 1e-12);
  EXPECT_NEAR(convert(6, "mph", "km/h"), 9.656064, 1e-12);
  EXPECT_NEAR(convert(1500, "J/cm2", "MJ/m2"), 15, 1e-12);
  EXPECT_NEAR(convert(2.1, "pct", "g/kg"), 21, 1e-12);
  EXPECT_NEAR(convert(3000, "s2_dn_offset", "fraction"), 0.2, 1e-12);
}

TEST(DateTest, ReadsOnlyRealDatesInOneSpelling) {
  EXPECT_EQ(FormatDate(*ParseDate("2024-02-29")), "2024-02-29");
  EXPECT_EQ(DayOfYear(*ParseDate("2024-12-31")), 366);
  for (const char* text : {"2024-13-01", "2024-2-9", "2024/02/09", "2024-02-+9", ""}) {
    EXPECT_EQ(ParseDate(text), std::nullopt) << text;
  }
}

TEST(DateTest, CountsDaysAsTheStandardCalendarDoes) {
  for (const int year : {0, 1, 100, 400, 1899, 1900, 1901, 1970, 2000, 2023, 2024, 2100, 9999}) {
    for (unsigned month = 0; month <= 13; ++month) {
      for (unsigned day = 0; day <= 32; ++day) {
        const auto date =
            std::chrono::year(year) / std::chrono::month(month) / std::chrono::day(day);
        const std::string text = Format("%04d-%02d-%02d", year, month, day);
        ASSERT_EQ(ParseDate(text), date.ok() ? std::optional(Date(date)) : std::nullopt) << text;
      }
    }
  }
}

TEST(TextTest, QuotesCallersTextSafely) {
  EXPECT_EQ(Quoted("a\nb\x1b"), R"("a\nb\x1b")");
  EXPECT_EQ(Quoted(std::string(63, 'a') + "é"), '"' + std::string(63, 'a') + "...\"");
}

TEST(TextTest, FindsTheNameBehindATypoOrAShortForm) {
  const std::vector<std::string_view> names = {"disk_bedder", "chisel_5cm_straight",
                                               "moldboard_plow"};

  EXPECT_EQ(Nearest("Mouldboard plow", names), "moldboard_plow");
  EXPECT_EQ(Nearest("chisel", names), "chisel_5cm_straight");
  EXPECT_EQ(Nearest("chisel_plow", names), "chisel_5cm_straight");
}

}  // namespace
}  // namespace furrow
