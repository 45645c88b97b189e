#include "reading.h"

namespace furrow::logs {
namespace {

constexpr char kFirst[] = R"({"time": 1714550400, "gps": {"lat": 52.125, "lon": "8"}, "rpm": 900})";
constexpr char kSecond[] = R"({"note": "a \"}]\\", "rpm": null, "time": "1714550401"})";

TEST(JsonTest, ReadsEachShapeAlike) {
  for (const std::string& text :
       {Format("[%s, %s]", kFirst, kSecond), Format("%s\r\n\r\n%s\r\n", kFirst, kSecond),
        Format("\xef\xbb\xbf[\n%s,\nnull,\n%s\n]\n", kFirst, kSecond),
        Format(R"({"timestamp": 5, "result": {"tags": [1, 2], "data": [%s, %s]}, "count": 2})",
               kFirst, kSecond),
        Format(R"([{"page": [%s]}, {"page": [%s]}])", kFirst, kSecond)}) {
    const JobLog job = JobOf(text);

    EXPECT_THAT(Times(job), ElementsAre(At(0), At(1))) << text;
    EXPECT_THAT(All(job, &Sample::latitude), ElementsAre(52.125, IsNan()));
    EXPECT_THAT(All(job, &Sample::longitude), ElementsAre(8, IsNan()));
    EXPECT_THAT(All(job, &Sample::engine_speed_rpm), ElementsAre(900, IsNan()));
    EXPECT_EQ(Corrected(job), "");
  }
}

TEST(JsonTest, GivesRecordsWhatSurroundsThemEvenFarBehind) {
  std::string records = kFirst;
  for (int row = 1; row < 50'000; ++row)
    records += Format(R"(,{"time":%d,"rpm":1})", At(row) / 1000);

  const JobLog job = JobOf(Format(R"({"job_id":7,"data":[%s],"machine_id":"r2"})", records));

  EXPECT_EQ(job.facts.job_id, "7");
  EXPECT_EQ(job.facts.machine_id, "r2");
  EXPECT_THAT(job.samples, SizeIs(50'000));
}

TEST(JsonTest, ReadsListsOfSignalsAndGeoJsonPoints) {
  const JobLog listed = JobOf(R"({"ts": 3, "signals": [{"name": "EngSpeed", "value": 900},
                                                       {"name": "EngFuelRate", "value": NaN}]})");
  const JobLog points = JobOf(R"({"features": [
      {"geometry": {"coordinates": [8, 52]}, "properties": {"time": 3, "working": true}}]})");

  EXPECT_THAT(All(listed, &Sample::engine_speed_rpm), ElementsAre(900));
  EXPECT_THAT(All(points, &Sample::latitude), ElementsAre(52));
  EXPECT_THAT(All(points, &Sample::working), ElementsAre(true));
}

TEST(JsonTest, LeavesAloneWhatBelongsToSomethingElse) {
  const std::string text = R"({"time": 0, "working": 1, "fan": {"rpm": 3000}, "home": {"lat": 1}})";

  EXPECT_THAT(JobOf(text).samples[0].engine_speed_rpm, IsNan());
  EXPECT_THAT(JobOf(text).samples[0].latitude, IsNan());
  EXPECT_EQ(JobOf(text, {.maps = {"home.lat=latitude"}}).samples[0].latitude, 1);
}

TEST(JsonTest, KeepsTheWholeRecordsWhereverItIsCut) {
  const std::string second = kSecond;
  for (const std::string& start :
       {Format("%s\n", kFirst), Format(R"({"a": {"data": [%s,%s)", kFirst, "\n")}) {
    for (size_t length = 1; length < second.size(); ++length) {
      const LogSet set = Must(ReadText(start + second.substr(0, length)));

      ASSERT_THAT(Times(set.jobs[0]), ElementsAre(At(0))) << length;
      ASSERT_EQ(Corrected(set.jobs[0]), "damaged_record=1");
      ASSERT_THAT(set.notes, Contains(HasSubstr("line 2 is truncated")));
    }
  }
  EXPECT_THAT(JobOf(Format(R"({"data": [%s], "cou)", kFirst)).samples, SizeIs(1));
}

TEST(JsonTest, NamesTheLineThatIsBroken) {
  for (const char* broken : {R"({"time": 1,, "rpm": 2})", R"({"time": "1)", R"({"time": 1])",
                             R"({"time": 1, "rpm": 2)", "oops"}) {
    EXPECT_THAT(ReadText(Format("%s\n%s\n%s\n", kFirst, broken, kSecond)),
                IsRefused("line 2 is not valid JSON"))
        << broken;
  }
  EXPECT_THAT(ReadEntries({{"a.json", Format("// exported\n%s", kFirst)}}),
              IsRefused("line 1 is not valid JSON"));
}

TEST(JsonTest, RefusesEndlessNestingAndEndlessObjects) {
  std::string names;
  for (int name = 0; name < 2000; ++name) names += Format(R"("%d": 1, )", name);

  EXPECT_THAT(ReadText(Repeated("[", 1'000'000)), IsRefused("more than 64 deep"));
  EXPECT_THAT(ReadText(Repeated(R"({"a":)", 100'000)), IsRefused("more than 64 deep"));
  EXPECT_THAT(ReadText(R"({"a":[)" + Repeated("1,", 3'000'000)), IsRefused("over 4 MiB"));
  EXPECT_THAT(ReadText(Format(R"({%s"a": 1})", names)), IsRefused("limit of 1000"));
}

}  // namespace
}  // namespace furrow::logs
