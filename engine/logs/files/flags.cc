#include "engine/logs/files/flags.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_split.h"
#include "engine/data/files/columns/columns.h"
#include "engine/data/files/columns/mapping.h"
#include "engine/data/files/series/time_zone.h"
#include "engine/data/files/text/text_normalization.h"
#include "engine/data/status_macros.h"
#include "engine/data/vocabulary.h"
#include "engine/logs/files/log_limits.h"
#include "engine/logs/files/names.h"
#include "engine/logs/files/spellings.h"
#include "engine/logs/files/states.h"

namespace furrow::logs {
namespace {

using files::Refusal;

using quantity::kBatteryCapacity;
using quantity::kDrive;
using quantity::kTankCapacity;
using quantity::kTractorMass;

constexpr Quantity kWorkingWhen{"working_when", Kind::kText};
constexpr Quantity kAutonomousWhen{"autonomous_when", Kind::kText};

// A percentage is no unit of volume, but it is how people would say it.
std::string WithTankPercent(std::string map) {
  for (const std::string_view ending : {"=tank_level_l:pct", "=tank_level_l:%"}) {
    if (map.ends_with(ending)) return map.substr(0, map.size() - ending.size()) + "=tank_level_pct";
  }
  return map;
}

// Takes the unit off a map such as "lat=latitude:ddmm". Only logs give coordinates one.
const Unit* TakeCoordinateUnit(std::string& map) {
  const size_t colon = map.rfind(':');
  if (colon == std::string::npos) return nullptr;
  const std::string_view target = std::string_view(map).substr(0, colon);
  const Unit* unit = CoordinateUnit(map.substr(colon + 1));
  if (unit == nullptr || !(target.ends_with("=latitude") || target.ends_with("=longitude")))
    return nullptr;
  map.resize(colon);
  return unit;
}

absl::Status UnknownName(std::string_view flag, std::string_view name, Quantities vocabulary) {
  std::vector<std::string_view> names;
  for (const Quantity* quantity : vocabulary) names.push_back(quantity->name);
  return Refusal("%s names %s, which a log does not have.%s", flag, Quoted(name),
                 NearestHint(name, names));
}

absl::StatusOr<double> NumberSet(const files::Setting& setting, const ReadOptions& options) {
  files::Notes notes;
  ASSIGN_OR_RETURN(const Column column, files::ReadSetting(setting, 1, options, notes));
  const double value = std::get<std::vector<double>>(column.cells).front();
  if (value >= 0) return value;
  return Refusal("--set gives %s as %s; expected a number of 0 or more.", setting.binding.name,
                 Quoted(setting.value));
}

absl::Status SetState(const files::Setting& setting, Field state, Flags& flags) {
  const std::optional<StateWord> word = ReadStateWord(setting.value, state);
  if (!word || !word->state) {
    return Refusal("--set gives %s as %s; expected true or false.", setting.binding.name,
                   Quoted(setting.value));
  }
  Put(static_cast<double>(*word->state), state, flags.constants);
  return absl::OkStatus();
}

absl::Status SetField(const files::Setting& setting, Field field, const ReadOptions& options,
                      Flags& flags) {
  flags.set[IndexOf(field)] = true;
  if (IsState(field)) return SetState(setting, field, flags);
  if (field == Field::kMachineId) {
    flags.facts.machine_id = AsId(setting.value);
  } else if (field == Field::kJobId) {
    flags.facts.job_id = AsId(setting.value);
  } else if (field == Field::kOperation) {
    flags.facts.operation = AsId(files::AsChoice(setting.value));
  } else if (field == Field::kRatedPower) {
    ASSIGN_OR_RETURN(flags.facts.rated_power_kw, NumberSet(setting, options));
  } else if (field == Field::kRatedEngineSpeed) {
    ASSIGN_OR_RETURN(flags.facts.rated_engine_speed_rpm, NumberSet(setting, options));
  } else if (field == Field::kWidth) {
    ASSIGN_OR_RETURN(flags.facts.width_m, NumberSet(setting, options));
  } else if (IsSignal(field) && UnitOf(field) != nullptr) {
    ASSIGN_OR_RETURN(const double value, NumberSet(setting, options));
    Put(value, field, flags.constants);
  } else {
    return Refusal("--set cannot give %s, which must come from the log.", setting.binding.name);
  }
  return absl::OkStatus();
}

absl::Status Set(const files::Setting& setting, const ReadOptions& options, Flags& flags) {
  const std::string& name = setting.binding.name;
  if (const std::optional<Field> field = FieldNamed(name)) {
    return SetField(setting, *field, options, flags);
  }
  for (const auto& [quantity, value] :
       {std::pair(&kTankCapacity, &flags.tank_capacity_l),
        std::pair(&kBatteryCapacity, &flags.facts.battery_capacity_kwh),
        std::pair(&kTractorMass, &flags.facts.tractor_mass_kg)}) {
    if (name != quantity->name) continue;
    ASSIGN_OR_RETURN(*value, NumberSet(setting, options));
    return absl::OkStatus();
  }
  if (name == kDrive.name) {
    flags.facts.drive = AsId(files::AsChoice(setting.value));
    return absl::OkStatus();
  }
  if (setting.binding.quantity == nullptr) return UnknownName("--set", name, options.vocabulary);
  const Field state = name == kWorkingWhen.name ? Field::kWorking : Field::kAutonomous;
  for (const absl::string_view word : absl::StrSplit(setting.value, ',')) {
    flags.yes_words[state].push_back(files::AsName({word.data(), word.size()}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Flags> Flags::Parse(const ReadOptions& options) {
  std::vector<const Quantity*> vocabulary(LogVocabulary().begin(), LogVocabulary().end());
  vocabulary.insert(vocabulary.end(), {&kTankCapacity, &kBatteryCapacity, &kTractorMass, &kDrive,
                                       &kWorkingWhen, &kAutonomousWhen});
  ReadOptions own{.vocabulary = vocabulary, .sets = options.sets, .decimal = options.decimal};
  std::vector<const Unit*> coordinate_units;
  coordinate_units.reserve(options.maps.size());
  for (const std::string& map : options.maps)
    coordinate_units.push_back(TakeCoordinateUnit(own.maps.emplace_back(WithTankPercent(map))));
  if (!options.time_zone.empty() && !options.keeps_tank_percent)
    return Refusal("A log takes no time zone: its jobs are not cut into days.");
  ASSIGN_OR_RETURN(const files::Mapping mapping, files::Mapping::Parse(own));

  Flags flags{.for_fleet = options.keeps_tank_percent, .known = {mapping.known().names}};
  if (!options.time_zone.empty()) {
    ASSIGN_OR_RETURN(flags.zone, files::FindTimeZone(options.time_zone));
  }
  for (const files::Setting& setting : mapping.settings()) {
    RETURN_IF_ERROR(Set(setting, own, flags));
  }
  for (const files::Mapping::Rule& rule : mapping.rules()) {
    if (rule.target.name == files::kLeaveOut) {
      flags.left_out.insert(files::AsName(rule.header));
      continue;
    }
    const std::optional<Field> field = FieldNamed(rule.target.name);
    if (!field) return UnknownName("--map", rule.target.name, LogVocabulary());
    if (*field == Field::kTankPercent && !flags.TakesTankPercent()) {
      return Refusal("A tank level in percent needs --set tank_capacity_l=LITERS.");
    }
    flags.maps.push_back({rule.header, *field,
                          rule.target.unit_given
                              ? rule.target.unit
                              : coordinate_units[&rule - mapping.rules().data()]});
  }
  return flags;
}

void Flags::Offer(std::string_view name) {
  constexpr size_t kMostOffered = 1000;
  constexpr size_t kLongestName = 100;
  if (!maps.empty() && offered.size() < kMostOffered) offered.emplace(name.substr(0, kLongestName));
}

void Flags::Report(ColumnReading reading) {
  constexpr size_t kMostReported = 1000;
  reading.file = file;
  reading.header = AsUtf8(reading.header.substr(0, 2 * kMaxIdBytes));
  const auto same = [&](const ColumnReading& other) {
    return other.file == file && other.header == reading.header &&
           other.quantity == reading.quantity;
  };
  if (readings.size() < kMostReported && std::ranges::none_of(readings, same))
    readings.push_back(std::move(reading));
}

absl::Status Flags::CheckMapsUsed() const {
  constexpr size_t kMostListed = 100;
  const auto unused = std::ranges::find(maps, false, &LogMap::used);
  if (unused == maps.end()) return absl::OkStatus();
  std::vector<std::string> names;
  for (const std::string& name : offered) {
    if (names.size() < kMostListed) names.push_back(Quoted(name));
  }
  return Refusal("--map names %s, which no log has. There are: %s%s.", Quoted(unused->header),
                 names.empty() ? "none" : Listed(names),
                 names.size() < offered.size() ? " and more" : "");
}

std::string YesWordsSetting(Field state) {
  return std::string(state == Field::kWorking ? kWorkingWhen.name : kAutonomousWhen.name);
}

}  // namespace furrow::logs
