#include "engine/logs/summarizer.h"

#include <utility>
#include "engine/data/check.h"
#include "engine/logs/log_warnings.h"
#include "engine/logs/token/archive.h"

namespace furrow::logs {
namespace {

// After longer, the machine has had another day, and its counter says nothing of this job.
constexpr double kLongestGapS = 12 * 3600;

}  // namespace

void Summarizer::AddEarlier(int64_t records, const Corrections& corrections) {
  records_ += records;
  corrections_.as_logged = corrections.as_logged;
  for (size_t kind = 0; kind < corrections.counts.size(); ++kind) {
    corrections_.counts[kind] += corrections.counts[kind];
  }
}

void Summarizer::Add(std::span<const Sample> chunk) {
  if (!sequencer_.NeedsSorting(chunk)) {
    for (const Sample& sample : chunk) Add(sample);
    return;
  }
  for (const Sample& sample : sequencer_.Sorted(chunk, corrections_)) {
    Count(sample);
    sequencer_.AddSorted(sample, corrections_);
    Release(/*draining=*/false, nullptr);
  }
}

void Summarizer::Count(const Sample& sample) {
  ++records_;
  if (sample.time_ms < start_ms_ && sample.time_ms > start_ms_ - 1000 * kLongestGapS)
    ++before_start_;
}

[[gnu::flatten]] void Summarizer::Add(const Sample& sample) {
  Count(sample);
  sequencer_.Add(sample, corrections_);
  Release(/*draining=*/false, nullptr);
}

[[gnu::flatten]] void Summarizer::AddSequenced(Sequenced next, Track* track) {
  ++records_;
  Take(next, track);
}

void Summarizer::RetractInferredWork() {
  Interrupt(nullptr);
  movement_.RetractInferredWork();
}

// Every stage is inlined here, but for the rare or long parts that are marked noinline.
[[gnu::flatten, gnu::noinline]] void Summarizer::Release(bool draining, Track* track) {
  while (std::optional<Sequenced> next = sequencer_.Next(draining, corrections_)) {
    Take(*next, track);
  }
}

bool Summarizer::Stands(const Sample& held) const {
  return std::isnan(held.speed_km_per_h) ? movement_.IsStanding() == true
                                         : held.speed_km_per_h == 0;
}

Interval Summarizer::IntervalTo(const Sequenced& next, const Sample& held, bool engine_off) const {
  if (end_ms_ < 0) return {};
  Interval interval{.seconds = Seconds(std::max<int64_t>(0, next.sample.time_ms - end_ms_)),
                    .engine_off = engine_off};
  if (next.sample.after_pause || interval.seconds > kLongestGapS) {
    interval.kind = Interval::Kind::kPause;
  } else if (next.after_gap || next.sample.time_ms < end_ms_) {
    interval.kind = Interval::Kind::kGap;
  } else {
    // A longer interval has room for a stop that no step shows.
    constexpr double kLongestDriveS = 60;
    const std::optional<bool> standing = movement_.IsStanding();
    interval.driving = standing == false && interval.seconds <= kLongestDriveS;
    interval.busy = interval.driving || held.working == true;
    // With no position, only its speed can tell a stopped engine from a dead fuel sensor.
    const bool may_move = standing ? !*standing : held.engine_speed_rpm != 0 || !engine_off;
    interval.standing = !may_move;
    if (held.working == true || held.engine_speed_rpm > 0 || may_move) {
      interval.active_s = interval.seconds;
    }
  }
  return interval;
}

void Summarizer::Take(Sequenced& next, Track* track) {
  Sample& sample = next.sample;
  const bool had_rate = !std::isnan(sample.fuel_l_per_h);
  Screen(sample, corrections_);
  const bool impossible_rate = had_rate && std::isnan(sample.fuel_l_per_h);
  Sample held = signals_.Advance(sample);
  const bool engine_off = engine_.IsOff(held, movement_.IsStanding());
  // An implement that is left lowered does no work behind a stopped engine.
  if (engine_off && held.working == true && Stands(held)) held.working = false;
  const Interval interval = IntervalTo(next, held, engine_off);
  engine_.Pass(interval, held);
  Consumption used{.engine_off = engine_off};
  if (track == nullptr) {
    used.liters = fuel_.Add(interval, held, sample, impossible_rate, facts_, corrections_);
    used.energy_kwh = energy_.Add(interval, held, sample, corrections_);
    slip_.Add(interval, held, sample);
  }
  if (interval.kind != Interval::Kind::kLogged) {
    ++corrections_[Correction::kGap];
    gap_s_ = std::max(0.0, gap_s_ + Seconds(sample.time_ms - end_ms_));
    Interrupt(track);
  } else if (interval.seconds > 0) {
    stepper_.Pass(end_ms_, sample.time_ms, held, used);
    // A width of zero is how some implements say that they are not working.
    if (held.working.value_or(held.width_m > 0)) step_width_m_.Add(held.width_m, interval.seconds);
  }
  if (stepper_.Reach(sample, corrections_, track)) {
    Book(stepper_.step(), track);
    stepper_.BeginStep();
  }
  ++samples_;
  if (start_ms_ < 0) start_ms_ = sample.time_ms;
  end_ms_ = sample.time_ms;
}

void Summarizer::Book(const Step& step, Track* track) {
  movement_.Add(step, corrections_, track);
  const double width_m = std::exchange(step_width_m_, {}).value();
  if (step.signaled || movement_.IsStanding() == false) {
    width_m_.Add(width_m, step.signaled ? step.working.meters() : step.meters());
  }
}

[[gnu::noinline]] void Summarizer::Interrupt(Track* track) {
  Book(stepper_.Finish(), track);
  movement_.Finish(corrections_, track);
}

void Summarizer::DescribeWork(Summary& summary) const {
  const Activities& all = summary.all;
  if (std::isnan(all.working.seconds)) return;
  const double running_s = all.total.seconds - (all.engine_off_s > 0 ? all.engine_off_s : 0);
  if (running_s > 0) {
    summary.field_efficiency_pct = std::min(100.0, 100 * all.working.seconds / running_s);
  }

  const double logged_m = width_m_.sum > 0 ? width_m_.value() : kAbsent;
  const double width_m = std::isnan(facts_.width_m) ? logged_m : facts_.width_m;
  summary.area_ha = all.working.meters * width_m / 10'000;

  const Tally& working = movement_.Total(Activity::kWorking);
  summary.engine_load_pct = working.MeanOf(&Sample::engine_load_pct);
  summary.engine_torque_pct = working.MeanOf(&Sample::engine_torque_pct);
  summary.engine_power_kw = working.MeanOf(&Sample::engine_power_kw);
  summary.engine_speed_pct =
      100 * working.MeanOf(&Sample::engine_speed_rpm) / facts_.rated_engine_speed_rpm;
  summary.draft_kn = working.MeanOf(&Sample::draft_kn);
}

Summary Summarizer::Summarize(Extent extent) const {
  Summarizer ended = *this;
  if (extent == Extent::kSoFar) ended.facts_.terminal = {};
  ended.Release(/*draining=*/true, nullptr);
  ended.Interrupt(nullptr);
  Summary summary{.records = ended.records_,
                  .samples = ended.samples_,
                  .gap_time_s = ended.gap_s_,
                  .corrections = ended.corrections_};
  if (ended.start_ms_ >= kFirstDateMs) {
    summary.start_ms = ended.start_ms_;
    summary.end_ms = ended.end_ms_;
  }
  ended.movement_.Describe(summary);
  if (ended.engine_.IsTelling()) ended.movement_.engine_off().Describe(summary);
  ended.DescribeWork(summary);
  ended.slip_.Finish(summary);
  summary.electric = ended.energy_.heard();
  ended.fuel_.Finish(ended.movement_.idle_liters(), ended.facts_, summary);
  if (summary.electric) ended.energy_.Finish(ended.movement_, facts_.battery_capacity_kwh, summary);
  WarnOfCorrections(before_start_, summary);
  CompareWithTerminal(ended.facts_.terminal, summary);
  return summary;
}

Track Summarizer::TrackOf(std::span<const Sample> samples, bool as_logged) {
  Summarizer summarizer;
  summarizer.corrections_.as_logged = as_logged;
  Track track;
  for (const Sample& sample : samples) {
    summarizer.sequencer_.Add(sample, summarizer.corrections_);
    summarizer.Release(/*draining=*/false, &track);
  }
  summarizer.Release(/*draining=*/true, &track);
  summarizer.Interrupt(&track);
  return track;
}

void Summarizer::Serialize(Archive& archive) {
  for (std::string* text : {&facts_.machine_id, &facts_.job_id, &facts_.operation}) {
    archive.Text(*text, kMaxTextBytes);
  }
  archive.Levels(facts_.rated_power_kw, facts_.rated_engine_speed_rpm, facts_.width_m);
  for (int64_t& count : corrections_.counts) archive.Counts(count);
  archive.Flag(corrections_.as_logged);
  sequencer_.Serialize(archive);
  signals_.Serialize(archive);
  fuel_.Serialize(archive);
  stepper_.Serialize(archive);
  movement_.Serialize(archive);
  archive.Counts(records_, samples_);
  archive.Times(start_ms_, end_ms_);
  archive.Amounts(gap_s_);
  width_m_.Serialize(archive);
  if (archive.version() < 2) {
    // Its mean was over time.
    const double meters = movement_.Total(Activity::kWorking).meters();
    const double mean_m = std::exchange(width_m_, {}).value();
    if (mean_m < Archive::kMostAmount) width_m_.Add(mean_m, meters);
    return;
  }
  step_width_m_.Serialize(archive);
  archive.Text(facts_.drive, kMaxTextBytes);
  archive.Levels(facts_.battery_capacity_kwh, facts_.tractor_mass_kg, facts_.terminal.area_ha,
                 facts_.terminal.working_distance_m, facts_.terminal.fuel_l);
  archive.Counts(before_start_);
  engine_.Serialize(archive);
  energy_.Serialize(archive);
  slip_.Serialize(archive);
}

}  // namespace furrow::logs
