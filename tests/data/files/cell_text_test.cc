#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "engine/data/files/cells/iso_time.h"
#include "engine/data/files/cells/number_text.h"
#include "engine/data/files/text/delimited.h"
#include "engine/data/files/text/text_normalization.h"

namespace furrow::files {
namespace {

TEST(NumberTextTest, RoundsAnyCountOfDigitsAsTheCLibraryDoes) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text(1 + random() % 20, '0');
    for (char& digit : text) digit = static_cast<char>('0' + random() % 10);
    if (trial % 4 > 0) text.insert(random() % (text.size() + 1), ".");
    if (trial % 3 == 0) text.insert(0, "-");
    const double expected = std::strtod(text.c_str(), nullptr);

    ASSERT_EQ(ParseNumberText(text).value_or(NumberText()).with_point, expected) << text;
    std::ranges::replace(text, '.', ',');
    ASSERT_EQ(ParseNumberText(text).value_or(NumberText()).with_comma, expected) << text;
  }
  for (const char* text : {"-", ".", "--1", "-.", "1..2"}) EXPECT_FALSE(BareNumber(text)) << text;
}

// In UTC, to the millisecond.
std::string InstantOf(std::string_view text) {
  const std::optional<IsoTime> time = ParseIsoTime(text);
  if (!time) return "none";
  const auto ahead = time->fine.ahead_of_utc.value_or(std::chrono::minutes(0));
  return Format("%s.%03d", FormatTime(time->WithoutZone() - ahead), time->fine.fraction.count());
}

TEST(IsoTimeTest, ReadsEachForm) {
  const std::pair<const char*, const char*> cases[] = {
      {"2024-02-29T14:30:05", "2024-02-29 14:30:05.000"},
      {"2024-02-29 14:30:05.25z", "2024-02-29 14:30:05.250"},
      {"2024-02-29T14:30:05.123999Z", "2024-02-29 14:30:05.123"},
      {"2024-03-01T00:30:05+02", "2024-02-29 22:30:05.000"},
      {"2024-02-29T14:30:05-0330", "2024-02-29 18:00:05.000"},
      {"2024-02-29T14:30:05+01:00:05", "2024-02-29 13:30:00.000"},
      {"2024-10-11 8:5:3", "2024-10-11 08:05:03.000"},
      {"2016-12-31T23:59:60.5Z", "2017-01-01 00:00:00.000"},
      {"9999-12-31T23:59:59Z", "9999-12-31 23:59:59.000"}};
  for (const auto& [text, instant] : cases) EXPECT_EQ(InstantOf(text), instant) << text;
}

TEST(IsoTimeTest, RefusesWhatIsNoTime) {
  for (const char* text :
       {"", "2024-02-29", "2023-02-29T14:30:05", "2024-00-01T14:30:05", "2024-02-29T24:00:00",
        "2024-02-29T14:60:05", "2024-02-29T14:30", "2024-02-29T14:30:05.", "2024-02-29T14:30:05+2",
        "2024-02-29T14:30:05+24:00", "2024-02-29T14:30:05Z1", "24-02-29T14:30:05"}) {
    EXPECT_EQ(InstantOf(text), "none") << text;
  }
}

std::vector<std::string> FirstRowOf(std::string_view text, char separator = ',') {
  const Grid grid = SplitStart(text, separator, 1);
  std::vector<std::string> cells;
  for (size_t column = 0; grid.size() > 0 && column < grid.Width(0); ++column)
    cells.emplace_back(grid.At(0, column));
  return cells;
}

TEST(SplitTest, TakesQuotesAsPeopleWriteThem) {
  using testing::ElementsAre;
  EXPECT_THAT(FirstRowOf(R"( "a,b" ,"",c")"), ElementsAre("a,b", "", "c\""));
  EXPECT_THAT(FirstRowOf(R"("a "b" c",d,)"), ElementsAre(R"(a "b" c)", "d", ""));
  EXPECT_THAT(FirstRowOf("\"a\r\nb\",'=c\r\nd"), ElementsAre("a\r\nb", "=c"));
  EXPECT_THAT(FirstRowOf(R"(  a   "" "b c" )", ' '), ElementsAre("a", "", "b c"));
  EXPECT_THAT(FirstRowOf("\"a\nb\",c\"\n"), ElementsAre());
}

TEST(SplitTest, FindsSeparatorsAndLineBreaksAtAnyDistance) {
  for (size_t size = 1; size < 600; ++size) {
    const std::string cell(size, 'x');
    for (const char* end : {"\n", "\r\n", "\r"}) {
      const std::string line = Format("%s,-%s", cell, end);
      const std::string text = line + "next\n";
      std::string_view rest = text;
      ASSERT_EQ(TakeLine(rest), line);
      ASSERT_THAT(FirstRowOf(text), testing::ElementsAre(cell, "-"));
    }
  }
}

}  // namespace
}  // namespace furrow::files
