#pragma once

#include <bitset>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "engine/data/files/read.h"
#include "engine/data/files/sheets/header.h"
#include "engine/logs/files/fields.h"
#include "engine/logs/job_facts.h"

namespace furrow::logs {

// One --map.
struct LogMap {
  std::string header;
  Field field = Field::kTime;
  const Unit* unit = nullptr;  // if one was given
  bool used = false;
};

// What --map and --set say about logs.
struct Flags {
  static absl::StatusOr<Flags> Parse(const ReadOptions& options);

  // Remembers a column or a DDI that a map could have named.
  void Offer(std::string_view name);

  // Remembers how a column or a DDI of the present file was understood.
  void Report(ColumnReading reading);

  // Fails, and lists what was offered, if a map matched nothing.
  absl::Status CheckMapsUsed() const;

  bool IsSet(Field field) const { return set[IndexOf(field)]; }

  // Whether a tank level in percent can be read, and what it is then multiplied by.
  bool TakesTankPercent() const { return for_fleet || !std::isnan(tank_capacity_l); }
  bool KeepsTankPercent() const { return for_fleet && std::isnan(tank_capacity_l); }
  double TankPercentScale() const { return KeepsTankPercent() ? 1 : tank_capacity_l / 100; }

  // A fleet takes samples in any order and batching, so no record may lean on those around it.
  bool for_fleet = false;
  std::optional<absl::TimeZone> zone;  // of the times that name none; only for a fleet
  bool met_messages = false;           // a fleet's JSON, or a table of one row
  std::vector<LogMap> maps;
  std::set<std::string> offered;
  std::set<std::string> left_out;  // by --map, as AsName spells them
  uint32_t file = 0;
  std::vector<ColumnReading> readings;
  files::KnownNames known;  // for finding a table's header

  std::bitset<kFieldCount> set;
  JobFacts facts;
  Sample constants;
  double tank_capacity_l = kAbsent;
  // From working_when and autonomous_when: the only values, as AsName spells them, that mean yes.
  std::map<Field, std::vector<std::string>> yes_words;
};

// "working_when" for kWorking.
std::string YesWordsSetting(Field state);

}  // namespace furrow::logs
