#include "reading.h"
#include "tests/support/logs/zipped.h"

namespace furrow {
namespace {

std::string TextRow(const Texts& texts) {
  std::string cells;
  for (const std::string& text : texts) {
    cells += Format(R"(<c t="inlineStr"><is><t>%s</t></is></c>)", text);
  }
  return Format("<row>%s</row>", cells);
}

std::string OneCell(const std::string& header, std::string_view cell) {
  return Format("%s<row>%s</row>", TextRow({header}), cell);
}

TEST(XlsxTest, ReadsSharedStringsGapsAndRowNumbers) {
  const auto read = Read(Workbook({TextRow({"id", "width_m", "depth_cm"}) + R"(
      <row r="7"><c r="A7" t="s"><v>1</v></c><c r="C7"><v>1.234</v></c><c r="XFD7" s="1"/></row>
      <row r="1048576"><c r="A1048576"><v>100000</v></c></row>)"}));
  EXPECT_THAT(Words(read, "id"), ElementsAre("a & b", "100000"));
  EXPECT_THAT(Numbers(read, "width_m"), ElementsAre(IsNan(), IsNan()));
  EXPECT_THAT(Numbers(read, "depth_cm"), ElementsAre(1.234, IsNan()));
  EXPECT_EQ(Must(read).origins[0].line, 7);
}

TEST(XlsxTest, AppliesTheDecimalFlagOnlyToTextCells) {
  ReadOptions options = ForJobs();
  options.decimal = DecimalMark::kComma;
  const std::string rows = OneCell("depth_cm", "<c><v>1.234</v></c>") + TextRow({"1.234"});
  EXPECT_THAT(Numbers(Read(Workbook({rows}), options), "depth_cm"), ElementsAre(1.234, 1234));
}

TEST(XlsxTest, ReadsDatesInBothSystems) {
  for (const int style : {1, 2}) {
    const std::string rows = OneCell("date", Format(R"(<c s="%d"><v>43920.75</v></c>)", style));
    EXPECT_THAT(Words(Read(Workbook({rows})), "date"), ElementsAre("2020-03-30"));
    EXPECT_THAT(Words(Read(Workbook({rows}, R"(date1904="1")")), "date"),
                ElementsAre("2024-03-31"));
  }
}

TEST(XlsxTest, ReadsNumbersAsTheirStyleShowsThem) {
  const auto value = [](const std::string& name, int style) {
    const std::string cell = Format(R"(<c s="%d"><v>0.07</v></c>)", style);
    return Numbers(Read(Workbook({OneCell(name, cell)})), name).at(0);
  };
  EXPECT_EQ(value("slope_pct", 3), 7);
  EXPECT_THAT(value("soc_g_per_kg", 3), Near(70));
  EXPECT_EQ(value("other", 3), 7);
  EXPECT_EQ(value("other", 4), 0.07);
}

TEST(XlsxTest, RefusesErrorsAndUncalculatedFormulas) {
  const auto read = [](const char* cell) { return Read(Workbook({OneCell("depth_cm", cell)})); };
  EXPECT_THAT(read(R"(<c t="e"><v>#REF!</v></c>)"), IsRefused("line 2: \"depth_cm\" is \"#REF!\""));
  EXPECT_THAT(read("<c><f>B2*2</f><v/></c>"), IsRefused("=B2*2"));
  EXPECT_THAT(Numbers(read("<c><f>B2*2</f><v>4</v></c>"), "depth_cm"), ElementsAre(4));
}

TEST(XlsxTest, ChoosesASheetOnlyWhenItIsPlain) {
  const std::string first = OneCell("depth_cm", "<c><v>1</v></c>");
  const std::string second = OneCell("depth_cm", "<c><v>2</v></c>");
  EXPECT_THAT(Numbers(Read(Workbook({TextRow({"Read me"}), "", second})), "depth_cm"),
              ElementsAre(2));
  const std::string both = Workbook({first, second});
  EXPECT_THAT(Read(both), IsRefused("\"S0\", \"S1\". Choose one with --sheet"));
  ReadOptions options = ForJobs();
  options.sheet = "s1";
  EXPECT_THAT(Numbers(Read(both, options), "depth_cm"), ElementsAre(2));
  options.sheet = "S2";
  EXPECT_THAT(Read(both, options), IsRefused("has no sheet \"S2\""));
}

TEST(XlsxTest, NamesOtherKindsOfWorkbook) {
  EXPECT_THAT(Read("\xd0\xcf\x11\xe0\xa1\xb1"), IsRefused(".xls"));
  EXPECT_THAT(Read(Zipped({{"content.xml", "<a/>"}})), IsRefused(".ods"));
  EXPECT_THAT(Read(Zipped({{"data.txt", "a"}})), IsRefused("Unpack"));
}

TEST(XlsxTest, RefusesDamage) {
  const std::string whole = Workbook({OneCell("id", "<c><v>1</v></c>")});
  EXPECT_THAT(Read(whole.substr(0, whole.size() / 2)), IsRefused("damaged"));
  for (const char* cells : {"<c>", R"(<c t="s"><v>2</v></c>)", R"(<c r="B2"/><c r="A2"/>)",
                            "<c t='str'><v>\xff</v></c>"}) {
    EXPECT_THAT(Read(Workbook({OneCell("id", cells)})), IsRefused("damaged")) << cells;
  }
}

TEST(XlsxTest, RefusesACellBeyondTheColumnLimit) {
  EXPECT_THAT(Read(Workbook({OneCell("id", R"(<c r="ZZZZZZ2"><v>1</v></c>)")})),
              IsRefused("10000 columns"));
}

TEST(XlsxTest, RefusesAHugeEntryWithoutUnpackingIt) {
  std::string book = Workbook({TextRow({"id"})});
  // The top byte of the first entry's unpacked size, in its own header and in the directory.
  book[25] = book[book.find("PK\x01\x02") + 27] = 0x7f;
  EXPECT_THAT(Read(book), IsRefused("limit of 128 MiB"));
}

}  // namespace
}  // namespace furrow
