#include <algorithm>

#include "absl/strings/str_join.h"
#include "engine/logs/files/fields.h"
#include "reading.h"

namespace furrow::logs {
namespace {

using testing::UnorderedElementsAreArray;

ReadOptions ForFleet(ReadOptions options = {}) {
  options.keeps_tank_percent = true;
  return options;
}

// Each sample as "MACHINE SECONDS name=value ...".
std::vector<std::string> FleetSamples(const std::string& text, const ReadOptions& options = {}) {
  std::vector<std::string> lines;
  for (const LogSet set = Must(ReadText(text, ForFleet(options))); const JobLog& job : set.jobs) {
    for (const Sample& sample : job.samples) {
      std::string line = Format("%s %d", job.facts.machine_id, (sample.time_ms - kStartMs) / 1000);
      for (const Signal& signal : kSignals) {
        const double value = ValueOf(sample, signal.field);
        if (IsPresent(value)) line += Format(" %s=%.4g", signal.quantity->name, value);
      }
      lines.push_back(line + (sample.tank_in_percent ? " percent" : "") +
                      (sample.after_pause ? " paused" : ""));
    }
  }
  return lines;
}

std::string Forwarded(int device, int fix_s, int sent_s, std::string_view attributes) {
  return Format(R"({"position": {"id": 0, "attributes": {%s}, "deviceId": %d, "protocol": "osmand",
      "serverTime": "2024-05-01T09:00:00.000+00:00", "deviceTime": "2024-05-01T08:00:%02d.000+00:00",
      "fixTime": "2024-05-01T08:00:%02d.000+00:00", "valid": true, "latitude": 52, "longitude": 8,
      "speed": 10, "course": 0, "address": null},
      "device": {"id": %d, "name": "Fendt", "uniqueId": "86", "status": "online", "attributes": {}}})",
                attributes, device, sent_s, fix_s, device);
}

std::vector<int64_t> UtcSeconds(const std::vector<std::string>& times, const std::string& zone) {
  const std::string log = "machine_id,rpm,time\nred,900," + absl::StrJoin(times, "\nred,900,");
  std::vector<int64_t> seconds = All(JobOf(log, ForFleet({.time_zone = zone})), &Sample::time_ms);
  for (int64_t& time : seconds) time /= 1000;
  return seconds;
}

TEST(FleetZoneTest, LocalTimesBecomeUtcThroughBothChangesOfTheClock) {
  const std::vector<int64_t> utc =
      UtcSeconds({"2024-03-31T00:59:50Z", "2024-03-31T01:00:00Z", "2024-10-27T00:59:50Z",
                  "2024-10-27T01:00:00Z", "2024-10-27T01:00:10Z", "2024-10-27T02:00:00Z"},
                 "America/Chicago");

  EXPECT_EQ(utc.front(), 1'711'846'790);
  EXPECT_EQ(UtcSeconds({"2024-03-31 01:59:50", "2024-03-31 03:00:00", "2024-10-27 02:59:50",
                        "2024-10-27 02:00:00", "2024-10-27 02:00:10", "2024-10-27 03:00:00"},
                       "Europe/Berlin"),
            utc);
}

TEST(FleetZoneTest, SaysWhenItTakesLocalTimesAsUtc) {
  const std::string log = "machine_id,rpm,time\nred,900,2024-05-01 08:00:00\n";

  EXPECT_THAT(Must(ReadText(log, ForFleet())).notes, Contains(HasSubstr("give --time-zone")));
  EXPECT_THAT(Must(ReadText(log, ForFleet({.time_zone = "UTC"}))).notes, IsEmpty());
  EXPECT_THAT(ReadText(log, ForFleet({.time_zone = "Mars/Olympus"})), IsRefused("Mars"));
}

// One message of each kind, and its sample.
std::vector<std::pair<std::string, std::string>> FleetMessages() {
  return {
      {Forwarded(7, 0, 1, R"("fuelLevel": 40)"),
       "7 0 latitude=52 longitude=8 speed_km_per_h=18.52 tank_level_l=40 percent"},
      {Forwarded(8, 0, 0, R"("fuel": 200, "fuelLevel": 50)"),
       "8 0 latitude=52 longitude=8 speed_km_per_h=18.52 tank_level_l=200"},
      {R"({"deviceId": 9, "fixTime": "2024-05-01T08:00:00Z", "deviceTime": "2024-05-01T08:00:30Z",
           "valid": false, "latitude": 0, "longitude": 0, "speed": 0})",
       "9 30"},
      {R"({"ident": "f", "timestamp": 1714550401, "position.latitude": 52, "position.longitude": 8,
           "position.speed": 9, "can.fuel.level": 30})",
       "f 1 latitude=52 longitude=8 speed_km_per_h=9 tank_level_l=30 percent"},
      {R"({"subscriptionId": "s", "data": [{"id": "w", "type": "Vehicle", "speed": {"value": 9},
           "observationDateTime": {"value": "2024-05-01T08:00:02Z"},
           "location": {"value": {"type": "Point", "coordinates": [8, 52]}}}]})",
       "w 2 latitude=52 longitude=8 speed_km_per_h=9"},
      {R"({"_type": "location", "topic": "owntracks/a/b", "tid": "b", "tst": 1714550403, "lat": 52,
           "lon": 8, "vel": 9})",
       "owntracks/a/b 3 latitude=52 longitude=8 speed_km_per_h=9"},
      {R"({"machineId": "m", "time": "2024-05-01T08:00:04Z", "speedKmPerH": 9, "working": false,
           "batteryPowerKw": -20, "tankLevelPct": 10})",
       "m 4 speed_km_per_h=9 tank_level_l=10 working=0 battery_power_kw=-20 percent"},
  };
}

TEST(FleetReadingTest, AMessageGivesTheSameAloneAndAmongOthers) {
  std::vector<std::string> texts;
  std::vector<std::string> samples;
  for (const auto& [text, sample] : FleetMessages()) {
    EXPECT_THAT(FleetSamples(text), ElementsAre(sample));
    texts.push_back(text);
    samples.push_back(sample);
  }

  EXPECT_THAT(FleetSamples("[" + absl::StrJoin(texts, ",") + "]"),
              UnorderedElementsAreArray(samples));
  std::ranges::reverse(texts);
  EXPECT_THAT(FleetSamples(absl::StrJoin(texts, "\n")), UnorderedElementsAreArray(samples));
}

TEST(FleetReadingTest, ReadsOneLineOfCsv) {
  for (const char* text : {"machine_id,time,lat,lon,speed (mph)\nm,2024-05-01T08:00:00Z,52,8,10",
                           "machine_id;time;lat;lon;speed (mph)\r\nm;1714550400;52,0;8;10\r\n"}) {
    EXPECT_THAT(FleetSamples(text),
                ElementsAre("m 0 latitude=52 longitude=8 speed_km_per_h=16.09"));
  }
}

TEST(FleetReadingTest, AnOldFixKeepsItsTimeAndTheRestTheMessages) {
  const std::string fresh = Forwarded(7, 0, 0, "");
  const std::string parked = Forwarded(7, 0, 50, R"("ignition": false)");
  const auto both =
      ElementsAre("7 0 latitude=52 longitude=8 speed_km_per_h=18.52", "7 50 engine_speed_rpm=0");

  EXPECT_THAT(FleetSamples(parked), both);
  EXPECT_THAT(FleetSamples(fresh + parked), both);
}

TEST(FleetReadingTest, ARecordWithoutMachineOrTimeCostsNoOther) {
  const std::string own = R"([{"machine_id": "a", "time": 1714550400, "rpm": 1},
      {"time": 1714550401, "rpm": 2}, {"machine_id": "a", "rpm": 3}])";
  const std::string traccar = R"([{"deviceId": 1, "fixTime": "2024-05-01T08:00:00Z", "speed": 1},
      {"fixTime": "2024-05-01T08:00:01Z", "speed": 2}, {"deviceId": 1, "speed": 3}])";

  EXPECT_THAT(FleetSamples(own), ElementsAre("a 0 engine_speed_rpm=1", " 1 engine_speed_rpm=2"));
  EXPECT_THAT(FleetSamples(traccar),
              testing::UnorderedElementsAre("1 0 speed_km_per_h=1.852", " 1 speed_km_per_h=3.704"));
  for (const std::string& text : {own, traccar}) {
    EXPECT_EQ(Must(ReadText(text, ForFleet())).lost_records, 1);
  }
}

TEST(FleetReadingTest, ATableLendsItsMachineOnlyIfItHasJustOne) {
  const std::string table = "machine_id,time,rpm\na,1714550400,1\n,1714550401,2\n";

  EXPECT_THAT(FleetSamples(table), ElementsAre("a 0 engine_speed_rpm=1", "a 1 engine_speed_rpm=2"));
  EXPECT_THAT(FleetSamples(table + "b,1714550402,3\n"), Contains(" 1 engine_speed_rpm=2"));
}

TEST(FleetReadingTest, IgnoresJobIdsAndNamesWhatASampleCannotCarry) {
  const std::string table =
      "job_id,time,rpm\nx,1714550400,1\nx,1714550401,1\ny,1714550402,1\ny,1714550403,1\n"
      "x,1714550404,1\n";
  const ReadOptions options{.sets = {"machine_id=a", "width_m=6", "rated_power_kw=100"}};

  EXPECT_EQ(FleetSamples(table, options).back(), "a 4 engine_speed_rpm=1 width_m=6");
  EXPECT_THAT(Must(ReadText(table, ForFleet(options))).notes,
              Contains(HasSubstr("takes rated_power_kw from its list of machines")));
}

TEST(FleetReadingTest, GuessesNoStateFromAMessage) {
  const std::string text =
      R"({"machine_id": "a", "time": 1714550400, "rpm": 1, "status": "working"})";

  EXPECT_THAT(FleetSamples(text), ElementsAre("a 0 engine_speed_rpm=1"));
  EXPECT_THAT(Must(ReadText(text, ForFleet())).notes, Contains(HasSubstr("status=working")));
  EXPECT_THAT(FleetSamples(text, {.maps = {"status=working", "absent=fuel_l_per_h"}}),
              ElementsAre("a 0 engine_speed_rpm=1 working=1"));
}

TEST(FleetReadingTest, KeepsATankInPercentUnlessItsSizeIsGiven) {
  const std::string table = "machine_id,time,tank_level_pct\na,1714550400,40\n";
  const std::string bus = "(1714550400.000000) can0 18FEFC00#FF64FFFFFFFFFFFF\n";

  EXPECT_THAT(FleetSamples(table), ElementsAre("a 0 tank_level_l=40 percent"));
  EXPECT_THAT(FleetSamples(bus), ElementsAre(" 0 tank_level_l=40 percent"));
  EXPECT_THAT(FleetSamples(table, {.sets = {"tank_capacity_l=200"}}),
              ElementsAre("a 0 tank_level_l=80"));
}

TEST(FleetReadingTest, ReadsPastTheLimitOfOneCall) {
  constexpr int kBlocks = 4100;
  constexpr int kMachines = 1000;
  std::string rows;
  for (int machine = 0; machine < kMachines; ++machine)
    rows += Format("%d,1714550000,1\n", machine);
  const auto next = [&rows, block = 0]() mutable -> absl::StatusOr<std::string> {
    if (block > kBlocks) return "";
    if (block++ == 0) return "machine_id,time,rpm\n";
    const std::string seconds = Format("%04d", block);
    for (size_t end = rows.find('\n'); end != std::string::npos; end = rows.find('\n', end + 1)) {
      seconds.copy(&rows[end - 6], 4);
    }
    return rows;
  };
  size_t samples = 0;
  const auto count = [&](const JobLog& job) {
    samples += job.samples.size();
    return absl::OkStatus();
  };

  ASSERT_THAT(ReadFleetLogs({{"season.csv", next}}, {}, count), IsOk());
  EXPECT_EQ(samples, kBlocks * kMachines);
}

}  // namespace
}  // namespace furrow::logs
