#include "engine/logs/fuel/fuel_meter.h"

#include <algorithm>

#include "engine/data/vocabulary.h"
#include "engine/logs/fuel/engine_state.h"
#include "engine/logs/fuel/signal_choice.h"
#include "engine/logs/token/archive.h"
#include "engine/physics/diesel.h"

namespace furrow::logs {
Liters FuelMeter::Add(const Interval& interval, const Sample& held, const Sample& sample,
                      bool impossible_rate, const JobFacts& facts, Corrections& corrections) {
  active_s_ += interval.active_s;
  const double by_rate_l = rate_.Pass(interval, held);
  Liters liters{.by_rate = std::isnan(by_rate_l) ? 0 : by_rate_l};
  AddAsabe(interval.logged_s(), held, facts);

  // An impossible rate lasts until a real one comes.
  if (rate_was_impossible_) rate_.NoteImpossible(interval);
  if (impossible_rate || rate_was_impossible_) counter_.NoteImpossibleRate();
  rate_was_impossible_ =
      impossible_rate || (rate_was_impossible_ && std::isnan(sample.fuel_l_per_h));
  counter_.Pass(interval, by_rate_l);
  if (!std::isnan(sample.fuel_counter_l)) {
    liters.by_counter = counter_.Read(sample.fuel_counter_l, corrections);
  }
  has_gauge_ = has_gauge_ || !std::isnan(sample.tank_level_l);
  if (const auto level = tank_.Pass(interval, corrections)) losses_.Judge(*level);
  if (has_gauge_) losses_.Pass(interval, held, sample, facts.rated_power_kw);
  if (!std::isnan(sample.tank_level_l)) {
    if (const auto level = tank_.Read(sample.tank_level_l, corrections)) losses_.Judge(*level);
    losses_.NoteReading(sample.time_ms);
  }
  return liters;
}

// The robot fuel paper's first model, with the constants in liters.
void FuelMeter::AddAsabe(double seconds, const Sample& held, const JobFacts& facts) {
  if (std::isnan(held.engine_load_pct) && std::isnan(held.pto_power_kw) &&
      std::isnan(held.engine_torque_pct) && std::isnan(held.engine_power_kw)) {
    return;
  }
  loaded_s_ += seconds;
  has_engine_speed_ = has_engine_speed_ || !std::isnan(held.engine_speed_rpm);
  if (std::isnan(facts.rated_power_kw)) return;
  const bool turns = held.engine_speed_rpm != 0;
  if (!turns && EngineStateOf(held) == EngineState::kStopped) return;
  const EngineReading reading{
      .power_kw = held.engine_power_kw,
      .load_pct = held.engine_load_pct,
      .torque_pct = held.engine_torque_pct,
      .pto_power_kw = held.pto_power_kw,
      .speed_share = turns ? held.engine_speed_rpm / facts.rated_engine_speed_rpm : kAbsent};
  asabe_l_ += EngineLitersPerHour(facts.rated_power_kw, reading) * seconds / 3600;
}

// The rate says when the fuel was burned, and the chosen signal how much.
void FuelMeter::DescribeIdling(Liters idle, Summary& summary) const {
  if (std::isnan(summary.all.idle.seconds)) return;
  const SignalTotal rated = rate_.Total().value_or(SignalTotal());
  if (rated.amount > 0 && rated.BlindShare(active_s_) <= kNegligibleShare &&
      summary.sensor_fault.empty() && !rate_.StuckAt()) {
    summary.idle_fuel_l = idle.by_rate / rated.amount * summary.fuel_l;
  } else if (summary.fuel_signal == "rate") {
    summary.idle_fuel_l = idle.by_rate;
  } else if (summary.fuel_signal == "counter" && counter_.IsQuick()) {
    summary.idle_fuel_l = idle.by_counter;
  }
}

void FuelMeter::DescribeAsabe(const JobFacts& facts, Summary& summary) const {
  if (loaded_s_ == 0) return;
  if (std::isnan(facts.rated_power_kw)) {
    summary.Warn(code::kResultOmitted, "asabe_fuel_l",
                 Compose("needs %s.", {quantity::kRatedPower}));
    return;
  }
  summary.asabe_fuel_l = asabe_l_;
  summary.asabe_time_s = loaded_s_;
  if (has_engine_speed_ && std::isnan(facts.rated_engine_speed_rpm)) {
    summary.Warn(code::kUnusedInput, "engine_speed_rpm",
                 Compose("needs %s; %s is for full throttle.",
                         {quantity::kRatedEngineRpm, quantity::kAsabeFuel}));
  }
}

std::vector<SignalTotal> FuelMeter::Totals(Summary& summary) {
  std::vector<SignalTotal> totals;
  if (const auto counted = counter_.Total()) totals.push_back(*counted);
  if (const auto rated = rate_.Total()) totals.push_back(*rated);
  const std::optional<TankLevel> last = tank_.CloseBlock(summary.corrections);
  if (last && has_gauge_) losses_.Judge(*last);
  if (auto fallen = tank_.Finish(summary.corrections)) {
    losses_.Finish(*fallen, summary);
    totals.push_back(*fallen);
  }
  return totals;
}

// Leaves out the signals that show nothing, and says so if they are all.
void FuelMeter::DropStuck(std::vector<SignalTotal>& totals, Summary& summary) const {
  const bool ran =
      active_s_ > kLongestDryRunS || std::ranges::any_of(totals, [](const SignalTotal& total) {
        return total.amount > kLeastResolutions * std::max(0.1, total.resolution);
      });
  std::erase_if(totals, [&](const SignalTotal& total) {
    return total.amount < 0 || (ran && total.amount == 0);
  });
  const std::optional<double> stuck = rate_.StuckAt();
  if (!stuck) {
    if (totals.empty()) {
      summary.Fault(code::kFuelSignalStuck, "is unknown: no fuel signal shows any use.");
    }
    return;
  }
  // A counter is often the same rate, summed up.
  const double rated_l = rate_.Total().value_or(SignalTotal()).amount;
  std::erase_if(totals, [&](const SignalTotal& total) {
    return !total.rough && std::abs(total.amount - rated_l) <= 0.01 * rated_l + total.resolution;
  });
  const Remark rate = AmountOf(quantity::kFuelPerHour, Significant(*stuck, 3));
  if (totals.empty()) {
    summary.Fault(code::kFuelSignalStuck,
                  Compose("is unknown: the rate reads %s whatever the engine does.", {rate}));
  } else {
    summary.Warn(code::kFuelCorrected, "fuel_l",
                 Compose("leaves out the rate, which reads %s whatever the engine does.", {rate}));
  }
}

// The last good rate stands in for the impossible ones, and for a counter that took them in.
void FuelMeter::JudgeImpossibleRates(Summary& summary) const {
  const bool rests_on_rate =
      summary.fuel_signal == "rate" ||
      (summary.fuel_signal == "counter" && summary.corrections[Correction::kCounterJump] > 0);
  if (!rests_on_rate || !(rate_.impossible_s() > kMostBlindShare * active_s_)) return;
  summary.Fault(code::kFuelSignalLost,
                Format("is a guess: the rate is impossible for %.0f%% of the time.",
                       100 * std::min(1.0, rate_.impossible_s() / active_s_)));
}

void FuelMeter::Finish(Liters idle, const JobFacts& facts, Summary& summary) {
  std::vector<SignalTotal> totals = Totals(summary);
  const bool impossible = summary.corrections[Correction::kImpossibleFuelRate] > 0;
  summary.electric = summary.electric && totals.empty() && !impossible;
  if (!summary.electric) DescribeAsabe(facts, summary);
  if (summary.all.total.seconds == 0) return;

  const bool shows_use =
      std::ranges::any_of(totals, [](const auto& one) { return one.amount > 0; });
  if (!shows_use && facts.terminal.fuel_l > 0) {
    summary.fuel_l = facts.terminal.fuel_l;
    summary.fuel_signal = "terminal_total";
    return;
  }
  if (totals.empty()) {
    if (impossible)
      summary.Fault(code::kFuelSignalLost, "is unknown: every fuel rate is impossible.");
    return;
  }
  DropStuck(totals, summary);
  if (totals.empty()) return;
  const Measurement best = Weigh(totals, active_s_, quantity::kFuel, summary);
  summary.fuel_l = best.amount;
  summary.fuel_signal = best.signal;
  summary.fuel_resolution_l = best.resolution;
  JudgeImpossibleRates(summary);
  if (!std::isnan(best.amount)) DescribeIdling(idle, summary);
}

void FuelMeter::Serialize(Archive& archive) {
  counter_.Serialize(archive);
  tank_.Serialize(archive);
  rate_.Serialize(archive);
  archive.Amounts(active_s_, asabe_l_, loaded_s_);
  archive.Flag(rate_was_impossible_);
  archive.Flag(has_engine_speed_);
  if (archive.version() < 2) return;
  archive.Flag(has_gauge_);
  if (has_gauge_) losses_.Serialize(archive);
}

}  // namespace furrow::logs
