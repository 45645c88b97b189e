#include "reading.h"

namespace furrow {
namespace {

TEST(LayoutTest, FindsTheHeaderBelowTitlesAndExportDetails) {
  for (const std::string above : {"Plow trials, spring\n\n", "Trials,,\n,,\n", "sep=,\n",
                                  "ID,1234\nExported,2024-05-01\n", "Inputs,Inputs,Result\n"}) {
    const auto read = Read(above + "x,y,z\n1,2,3\n4,5,6\n", ForAnyTable());
    EXPECT_THAT(Names(read), ElementsAre("x", "y", "z")) << above;
    EXPECT_THAT(Numbers(read, "z"), ElementsAre(3, 6));
  }
}

TEST(LayoutTest, PrefersTheTableToABlockOfStationDetails) {
  const auto read = Read(
      "latitude,longitude,elevation,zone\n50.1,8.2,110,GMT\n\ntime,tmin,tmax\n2024-03-01,1,9\n",
      ForWeather({"time=date", "tmin=air_temp_min_c", "tmax=air_temp_max_c"}));
  EXPECT_THAT(Numbers(read, "air_temp_max_c"), ElementsAre(9));
}

TEST(LayoutTest, TakesNumbersAsHeadersBesideAWord) {
  const auto read = Read("sample,350,355\ns1,0.1,0.2\ns2,0.3,0.4\n", ForAnyTable());
  EXPECT_THAT(Numbers(read, "355"), ElementsAre(0.2, 0.4));
  EXPECT_THAT(NotesOf(read), ElementsAre(HasSubstr("line 1 was taken as the header")));
}

TEST(LayoutTest, RefusesAFileWithoutAHeaderOrWithoutRows) {
  EXPECT_THAT(Read("1,2\n3,4\n"), IsRefused("has no header"));
  EXPECT_THAT(Read("id,depth_cm\n"), IsRefused("has no rows"));
}

TEST(LayoutTest, MatchesHeadersInAnyCaseAndPunctuation) {
  EXPECT_THAT(Names(Read("ID,Depth (cm),Speed [km/h],Slope %,My Note\na,1,2,3,x\n")),
              ElementsAre("id", "depth_cm", "speed_km_per_h", "slope_pct", "My Note"));
}

TEST(LayoutTest, PassesOverEmptyRowsRemarksAndRepeatedHeaders) {
  const auto read = Read("id,depth_cm\n--,--\na,1\n\n,\n  \n# moved\nid,depth_cm\nb,2\n\x1a");
  EXPECT_THAT(Numbers(read, "depth_cm"), ElementsAre(1, 2));
  EXPECT_EQ(Must(read).origins[1].line, 9);
}

TEST(LayoutTest, LeavesOutUnitsAndTotalsWithANote) {
  const auto read = Read("id,depth_cm\n,(cm)\na,1\nb,2\nTotal,3\n");
  EXPECT_THAT(Numbers(read, "depth_cm"), ElementsAre(1, 2));
  EXPECT_THAT(NotesOf(read), ElementsAre(HasSubstr("line 2"), HasSubstr("line 5")));
}

TEST(LayoutTest, DoesNotTakeAMistypedFirstRowForUnits) {
  EXPECT_THAT(Read("id,depth_cm\na,deep\nb,2\n"), IsRefused("line 2"));
}

TEST(LayoutTest, RefusesAUnitsRowThatContradictsTheName) {
  const std::string file = "id,depth_cm\n,inches\na,10\n";
  EXPECT_THAT(Read(file), IsRefused("depth_cm=depth_cm:in"));
  EXPECT_THAT(Numbers(Read(file, ForJobs({"depth_cm=depth_cm:in"})), "depth_cm"),
              ElementsAre(Near(25.4)));
}

TEST(LayoutTest, ToleratesBlankAndRepeatedHeadersThatAreNotUsed) {
  const auto read = Read(",ind,depth_cm,ind\n0,1,20,2\n");
  EXPECT_THAT(Names(read), ElementsAre("ind (1)", "depth_cm", "ind (2)"));
  EXPECT_THAT(NotesOf(read), ElementsAre(HasSubstr("column 1 has no header")));
}

TEST(LayoutTest, RefusesARepeatedHeaderThatIsUsed) {
  EXPECT_THAT(Read("depth_cm,Depth_CM\n1,2\n"), IsRefused("both give \"depth_cm\""));
  EXPECT_THAT(Read("d,id,d\n1,a,2\n", ForJobs({"d=depth_cm"})), IsRefused("columns 1"));
}

}  // namespace
}  // namespace furrow
