#include "engine/logs/files/spellings.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "engine/data/files/words.h"

namespace furrow::logs {
namespace {

enum class Strength {
  kUsual,
  kStandard,  // J1939's or ISO 11783-7's, which mean the same under any prefix
  kGuess,
};

struct Spellings {
  Field field;
  std::string_view names;  // best first, in lower case and without punctuation
  std::string_view unit;   // unless the header has another after the name
  Strength strength = Strength::kUsual;
};

constexpr Strength kStandard = Strength::kStandard;

// Best first for each field. The numbers are J1939's suspect parameter numbers.
constexpr Spellings kSpellings[] = {
    {Field::kTime,
     "time timestamps timestamp datetime ts timeutc utctime timestamputc datetimeutc utc isotime "
     "localtime timelocal unixtime unixtimestamp epoch epochtime timeepoch recordedat gpstime "
     "elapsedtime elapsed relativetime timeoffset zeitstempel zeit uhrzeit t"},
    {Field::kDate, "date utcdate dateutc localdate datum"},
    {Field::kLatitude, "latitude lat gpslatitude gpslat gnsslatitude geometrycoordinates1"},
    {Field::kLatitude, "spn584 vp1latitude vplatitude", "", kStandard},
    {Field::kLongitude,
     "longitude lon lng long gpslongitude gpslon gpslng gnsslongitude geometrycoordinates0"},
    {Field::kLongitude, "spn585 vp1longitude vplongitude", "", kStandard},
    {Field::kSpeed, "speed groundspeed vehiclespeed machinespeed gpsspeed velocity"},
    {Field::kSpeed, "groundbasedmachinespeed spn1859", "m/s", kStandard},
    {Field::kSpeed, "wheelbasedvehiclespeed spn84", "km/h", kStandard},
    {Field::kSpeed, "wheelbasedmachinespeed spn1862", "m/s", kStandard},
    {Field::kSpeed, "navigationbasedvehiclespeed spn517", "km/h", kStandard},
    {Field::kEngineSpeed, "enginespeed engspeed enginerpm spn190", "rpm", kStandard},
    {Field::kEngineSpeed, "rpm", "rpm"},
    {Field::kEngineLoad, "engineload"},
    {Field::kEngineLoad,
     "enginepercentloadatcurrentspeed engpercentloadatcurrentspeed percentloadatcurrentspeed "
     "enginepercentload spn92 actualenginepercenttorque actualengpercenttorque spn513",
     "pct", kStandard},
    {Field::kPtoPower, "ptopower"},
    {Field::kFuelRate, "fuel fuelrate fuelconsumption fuelflow"},
    {Field::kFuelRate, "enginefuelrate engfuelrate spn183", "L/h", kStandard},
    {Field::kFuelCounter, "fuelcounter totalfuelused"},
    {Field::kFuelCounter,
     "enginetotalfuelusedhighresolution highresolutionenginetotalfuelused spn5054 "
     "enginetotalfuelused engtotalfuelused spn250 enginetripfuel engtripfuel spn182",
     "L", kStandard},
    {Field::kTankLevel, "tanklevel fuellevel fueltanklevel"},
    {Field::kTankPercent, "tanklevel fuellevel fueltanklevel"},
    {Field::kTankPercent, "fuellevel1 spn96", "pct", kStandard},
    {Field::kWidth, "width workingwidth implementwidth"},
    {Field::kWorking, "working isworking workstate workingstate actualworkstate workstatus"},
    {Field::kWorking, "status state activity mode", "", Strength::kGuess},
    {Field::kAutonomous, "autonomous isautonomous autonomousmode automode"},
    {Field::kAutonomous, "mode drivemode drivingmode controlmode operatingmode status state", "",
     Strength::kGuess},
    {Field::kMachineId, "machineid vehicleid robotid tractorid machine"},
    {Field::kJobId, "jobid taskid job"},
    {Field::kOperation, "operation"},
    {Field::kRatedPower, "ratedpower"},
    {Field::kRatedEngineSpeed, "ratedenginespeed engineratedspeed engratedspeed", "rpm"},
    {Field::kSignalName, "signal signalname parameter variable channel spnname name spn"},
    {Field::kSignalValue, "physicalvalue physvalue value signalvalue"},
    {Field::kSignalUnit, "unit units"},
};

// Under any other, a name may be something else's: "fan.rpm", "home.latitude".
constexpr std::string_view kPlainParents[] = {
    "can",   "coordinates", "coords",     "data",    "engine",   "fields",
    "fuel",  "geo",         "gnss",       "gps",     "job",      "location",
    "log",   "logging",     "machine",    "meta",    "metadata", "payload",
    "pos",   "position",    "properties", "robot",   "sensors",  "signals",
    "state", "status",      "telemetry",  "tractor", "values",   "vehicle"};

constexpr std::pair<std::string_view, std::string_view> kUnitSpellings[] = {
    {"km/h", "kph kmph kmperhr kmhr"},
    {"m/s", "mps mpersec"},
    {"kt", "knots kn"},
    {"L/h", "lph lperhr lhr litersperhour litresperhour"},
    {"gal/h", "gph galperhr"},
    {"L", "liter liters litre litres"},
    {"gal", "gallons"},
    {"pct", "percent percentage prozent"},
    {"rpm", "1permin permin min1 rpermin upermin upm trpermin"},
    {"m", "meters metres"},
    {"ft", "feet"},
    {"s", "sec secs seconds"},
    {"ms", "msec millis milliseconds"},
    {"us", "µs usec micros microseconds"},
    {"ns", "nsec nanos nanoseconds"},
};

constexpr std::string_view kDegrees[] = {"deg", "degrees", "dd", "wgs84"};

std::string Compact(std::string_view text) {
  return absl::StrReplaceAll(files::AsName(text), {{"_", ""}, {":", ""}, {"@", ""}});
}

std::vector<std::string> Words(std::string_view text) {
  return absl::StrSplit(std::string(text), ' ');
}

bool Spells(const std::string& compact, std::string_view unit) {
  const std::string unslashed = absl::StrReplaceAll(std::string(unit), {{"/", ""}});
  if (compact == Compact(unit) || compact == Compact(unslashed)) return true;
  return std::ranges::any_of(kUnitSpellings, [&](const auto& others) {
    return others.first == unit && std::ranges::count(Words(others.second), compact) > 0;
  });
}

// One name of the table above.
struct Name {
  std::string text;
  const Spellings* kind;
};

const std::vector<Name>& Names() {
  static const std::vector<Name> kNames = [] {
    std::vector<Name> names;
    for (const Spellings& kind : kSpellings) {
      for (std::string& text : Words(kind.names)) names.push_back({std::move(text), &kind});
    }
    return names;
  }();
  return kNames;
}

// The header is the name, with at most a unit after it.
std::optional<Meaning> Match(std::string_view compact, const Name& name) {
  if (!compact.starts_with(name.text)) return std::nullopt;
  const std::string_view rest = compact.substr(name.text.size());
  const Field field = name.kind->field;
  Meaning meaning{.field = field,
                  .unit = FindUnit(name.kind->unit),
                  .guess = name.kind->strength == Strength::kGuess};
  const bool angle = field == Field::kLatitude || field == Field::kLongitude;
  if (rest.empty() || (angle && files::IsOneOf(rest, kDegrees))) return meaning;
  meaning.unit = UnitSpelled(rest, field);
  meaning.unit_stated = true;
  return meaning.unit == nullptr ? std::nullopt : std::optional(meaning);
}

// Adds the best meaning for each field that has none yet.
void AddMeanings(std::string_view header, int first_rank, bool standard_only,
                 std::vector<Meaning>& meanings) {
  const std::string compact = Compact(header);
  int rank = first_rank;
  for (const Name& name : Names()) {
    ++rank;
    if (standard_only && name.kind->strength != kStandard) continue;
    std::optional<Meaning> meaning = Match(compact, name);
    if (!meaning || std::ranges::count(meanings, meaning->field, &Meaning::field) > 0) continue;
    meaning->rank = rank;
    meanings.push_back(*meaning);
  }
}

// Such as EEC1 or CAN1: the J1939 message or the bus that a decoder puts before a signal.
bool IsMessageName(std::string_view word) {
  return word.size() > 1 && absl::ascii_isupper(word.front()) &&
         std::ranges::none_of(word, absl::ascii_islower);
}

}  // namespace

std::vector<Meaning> MeaningsOf(std::string_view header) {
  constexpr size_t kLongestHeader = 200;
  const int ranks = static_cast<int>(Names().size());
  std::vector<Meaning> meanings;
  if (header.size() > kLongestHeader) return meanings;
  AddMeanings(header, 0, /*standard_only=*/false, meanings);
  bool plain = true;
  while (meanings.empty()) {
    const size_t mark = header.find_first_of(".:_");
    if (mark == std::string_view::npos) break;
    const std::string_view prefix = header.substr(0, mark);
    const bool nests = header[mark] != '_';
    if (!nests && !IsMessageName(prefix)) break;
    plain = plain && nests &&
            (prefix.empty() || IsMessageName(prefix) || files::IsOneOf(prefix, kPlainParents));
    header.remove_prefix(mark + 1);
    AddMeanings(header, ranks, /*standard_only=*/!plain, meanings);
  }
  return meanings;
}

const Unit* UnitSpelled(std::string_view text, Field field) {
  const Unit* own = UnitOf(field);
  if (own == nullptr) return nullptr;
  const std::string compact = Compact(text);
  for (const std::string_view name : UnitsLike(*own)) {
    if (Spells(compact, name)) return FindUnit(name);
  }
  return nullptr;
}

}  // namespace furrow::logs
