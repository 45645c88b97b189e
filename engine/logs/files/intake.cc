#include "engine/logs/files/intake.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/data/files/text/text_normalization.h"
#include "engine/data/status_macros.h"
#include "engine/logs/files/log_limits.h"
#include "engine/logs/files/names.h"

namespace furrow::logs {

using files::Refusal;

namespace {

// A reader and the intake may each hold this many, and the limit leaves room for both.
constexpr size_t kSpillSamples = kMaxSamples / 4;

// A few samples of a fleet may well be of a machine that brakes. The number is our choice.
constexpr size_t kLeastForPowerSign = 100;

// Whether the power is mostly negative while the machine moves or its charge falls. Makers differ
// on its sign.
bool ChargesAtWork(std::span<const Sample> samples) {
  constexpr double kAwayM = 20;
  double power_kw = 0;
  double since_kw = 0;  // since the machine was last seen to be in use or to charge
  double soc_pct = kAbsent;
  Position place;
  for (const Sample& sample : samples) {
    if (std::abs(sample.battery_power_kw) < kTopPowerKw) since_kw += sample.battery_power_kw;
    if (since_kw == 0) continue;
    const bool away = sample.position().IsFix() &&
                      (!place.known() || Between(place, sample.position()).Length() > kAwayM);
    const bool in_use = sample.battery_soc_pct < soc_pct - 1 || sample.speed_km_per_h > 0.5;
    const bool charges = sample.battery_soc_pct > soc_pct + 1;
    if (in_use || (away && place.known())) power_kw += std::exchange(since_kw, 0);
    if (charges) power_kw -= std::exchange(since_kw, 0);
    if (away) place = sample.position();
    if (std::isnan(soc_pct) || std::abs(sample.battery_soc_pct - soc_pct) > 1) {
      soc_pct = sample.battery_soc_pct;
    }
  }
  return power_kw < 0;
}

}  // namespace

files::NextBlock Intake::WhileWanted(files::NextBlock next) const {
  return [this, next = std::move(next)]() -> absl::StatusOr<std::string> {
    RETURN_IF_ERROR(options_.check_wanted());
    return next();
  };
}

absl::Status Intake::CountSamples(std::string_view path, size_t count) {
  samples_ += count;
  if (samples_ <= kMaxSamples) return absl::OkStatus();
  return Refusal("%s brings the logs past the limit of %d samples. Give fewer at a time.",
                 Shown(path), kMaxSamples);
}

bool Intake::WantsEarly(size_t samples) const {
  return spill_ != nullptr && samples >= kSpillSamples;
}

absl::Status Intake::MakeRoom() {
  if (!WantsEarly(added_samples_)) return absl::OkStatus();
  samples_ -= std::min(samples_, std::exchange(added_samples_, 0));
  piece_count_ -= std::min(piece_count_, pieces_.size());
  return spill_(std::exchange(pieces_, {}));
}

absl::Status Intake::CountPiece(std::string_view path) {
  RETURN_IF_ERROR(MakeRoom());
  const size_t most = flags_.for_fleet ? kMaxMachines : kMaxJobs;
  if (++piece_count_ <= most) return absl::OkStatus();
  return Refusal("%s brings the logs past the limit of %d %s.", Shown(path), most,
                 flags_.for_fleet ? "machines" : "jobs");
}

absl::Status Intake::CountFiles(size_t count) {
  files_ += count;
  if (files_ <= kMaxLogFiles) return absl::OkStatus();
  return Refusal("The logs pass the limit of %d files, with those in zips.", kMaxLogFiles);
}

absl::Status Intake::CountUnpacked(std::string_view path, uint64_t bytes) {
  if (bytes > kMaxUnpackedBytes - unpacked_bytes_) {
    return Refusal("%s unpacks to more than the limit of %d MiB.", Shown(path),
                   kMaxUnpackedBytes / files::kMebibyte);
  }
  unpacked_bytes_ += bytes;
  return absl::OkStatus();
}

void Intake::Add(Piece piece) {
  const Signals constant = SignalsOf({&flags_.constants, 1});
  for (Run& run : piece.runs) {
    added_samples_ += run.samples.size();
    run.Order(flags_.zone);
    const bool enough = !flags_.for_fleet || run.samples.size() >= kLeastForPowerSign;
    if (enough && ChargesAtWork(run.samples)) {
      for (Sample& sample : run.samples) sample.battery_power_kw = -sample.battery_power_kw;
      notes_.push_back(
          Format("%s: battery_power_kw is negative while the battery is in use, so its "
                 "sign was turned round.",
                 Shown(piece.path)));
    }
    if (constant.none()) continue;
    for (Sample& sample : run.samples) {
      Clear(constant, sample);
      sample.FillFrom(flags_.constants);
    }
  }
  if (flags_.IsSet(Field::kTankLevel)) piece.tank_from_percent = false;
  JobFacts facts = flags_.facts;
  if (!facts.job_id.empty()) piece.is_task = false;
  FillFacts(piece.facts, facts);
  piece.facts = std::move(facts);
  pieces_.push_back(std::move(piece));
}

void FillFacts(const JobFacts& from, JobFacts& facts) {
  for (const auto text :
       {&JobFacts::machine_id, &JobFacts::job_id, &JobFacts::operation, &JobFacts::drive}) {
    if ((facts.*text).empty()) facts.*text = from.*text;
  }
  for (const auto number :
       {&JobFacts::rated_power_kw, &JobFacts::rated_engine_speed_rpm, &JobFacts::width_m,
        &JobFacts::battery_capacity_kwh, &JobFacts::tractor_mass_kg}) {
    if (std::isnan(facts.*number)) facts.*number = from.*number;
  }
  // A task that was exported twice has counted further by the second time.
  for (const auto total :
       {&TerminalTotals::area_ha, &TerminalTotals::working_distance_m, &TerminalTotals::fuel_l}) {
    facts.terminal.*total = std::fmax(facts.terminal.*total, from.terminal.*total);
  }
}

}  // namespace furrow::logs
