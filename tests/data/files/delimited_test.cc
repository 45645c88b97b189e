#include "reading.h"

namespace furrow {
namespace {

TEST(DelimitedTest, ReadsEachCommonSeparatorAndLineEnd) {
  for (const char* separator : {",", ";", "\t", "|", "   ", ", "}) {
    for (const char* end : {"\n", "\r\n", "\r"}) {
      const auto read =
          Read(Format("id%sdepth_cm%sa%s12.5%sb%s20", separator, end, separator, end, separator));
      EXPECT_THAT(Numbers(read, "depth_cm"), ElementsAre(12.5, 20)) << separator;
      EXPECT_EQ(Must(read).origins[1].line, 3);
    }
  }
}

TEST(DelimitedTest, IsNotMisledByCommasInHeadersAndNumbers) {
  const auto read = Read("Temp, C;Rain, mm\n1,5;2,5\n3,5;4,5\n", ForAnyTable());
  EXPECT_THAT(Numbers(read, "Rain, mm"), ElementsAre(2.5, 4.5));
  EXPECT_THAT(Numbers(Read("x\n1,5\n2,5\n", ForAnyTable()), "x"), ElementsAre(1.5, 2.5));
  EXPECT_THAT(Numbers(Read("x y\n1,5 2,5\n3,5 4,5\n", ForAnyTable()), "y"), ElementsAre(2.5, 4.5));
}

TEST(DelimitedTest, DoesNotSplitCellsAtSpaces) {
  EXPECT_THAT(Names(Read("field name,crop type\nnorth end,winter wheat\n", ForAnyTable())),
              ElementsAre("field name", "crop type"));
  EXPECT_THAT(Names(Read("soil temp\n1\n2\n", ForAnyTable())), ElementsAre("soil temp"));
}

TEST(DelimitedTest, KeepsSeparatorsAndLineBreaksInsideQuotes) {
  const auto read = Read("id,depth_cm\n\"a,\n\"\"b\"\"\",1\n24\" disk,2\n");
  EXPECT_THAT(Words(read, "id"), ElementsAre("a,\n\"b\"", "24\" disk"));
  EXPECT_EQ(Must(read).origins[1].line, 4);
}

TEST(DelimitedTest, RefusesAQuoteThatWouldSwallowRows) {
  const auto refused = IsRefused("a.csv line 2 opens a quote");
  EXPECT_THAT(Read("id,depth_cm\n\"a,1\nb,2\n"), refused);
  EXPECT_THAT(Read("id,depth_cm\n\"a,1\n\"b\",2\n"), refused);
}

TEST(DelimitedTest, RefusesRowsOfAnotherWidth) {
  EXPECT_THAT(Read("id,width_m,depth_cm\na,3,20\nb,3"), IsRefused("line 3 has 2 cells"));
  EXPECT_THAT(Read("id,width_m,depth_cm\na,3,5,20\n"), IsRefused("line 2 has 4 cells"));
  EXPECT_THAT(Read("id,width_m,depth_cm\na,3,5,\nb,3,20\n"), IsRefused("line 2 has 4 cells"));
  EXPECT_THAT(Read("x,y\n1,2\n3,4\na,5,6,7,8\n", ForAnyTable()), IsRefused("line 4 has 5 cells"));
  EXPECT_THAT(Read("x,y\n1\n2\n3\n", ForAnyTable()), IsRefused("line 2 has 1 cell"));
}

TEST(DelimitedTest, AllowsASeparatorAtTheEndOfEveryRowOrOfTheHeader) {
  EXPECT_THAT(Numbers(Read("id,depth_cm\na,1,\nb,2,\n"), "depth_cm"), ElementsAre(1, 2));
  EXPECT_THAT(Numbers(Read("id,depth_cm,\na,1\nb,2\n"), "depth_cm"), ElementsAre(1, 2));
}

TEST(EncodingTest, ReadsUtf8Windows1252AndUtf16) {
  std::string utf16 = "\xff\xfe";
  for (const char byte : std::string("id\tdepth_cm\r\nM\xfcller\t1\r\n")) utf16 += {byte, '\0'};
  for (const std::string& bytes :
       Texts{"\ufeffid,depth_cm\nMüller,1\n", "id,depth_cm\nM\xfcller,1\n", utf16}) {
    EXPECT_THAT(Words(Read(bytes), "id"), ElementsAre("Müller"));
  }
  EXPECT_THAT(Words(Read("id\n5 \x80\n"), "id"), ElementsAre("5 €"));
}

TEST(EncodingTest, SeesAnAccentFarIntoALargeFile) {
  const std::string start = "id\n" + Repeated(std::string(999, 'a') + "\n", 3000);
  EXPECT_EQ(Words(Read(start + "café\n"), "id").back(), "café");
  EXPECT_EQ(Words(Read(start + "caf\xe9\n"), "id").back(), "café");
}

TEST(EncodingTest, NamesFilesThatAreNotText) {
  EXPECT_THAT(Read(std::string("\x89PNG\0\0\1\2", 8)), IsRefused("neither text nor xlsx"));
  EXPECT_THAT(Read("\x1f\x8b\x08"), IsRefused("Unpack"));
  EXPECT_THAT(Read(" \n"), IsRefused("a.csv is empty"));
}

}  // namespace
}  // namespace furrow
