#include "server/telemetry/sample_codec.h"

#include <algorithm>

#include "engine/data/check.h"
#include "engine/data/problem.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

using logs::Sample;

template <typename Value>
struct Signal {
  Value Sample::* member;
  bool (v1::Sample::*has)() const;
  double (v1::Sample::*get)() const;
  void (v1::Sample::*set)(double);
};

#define FURROW_SIGNAL(name) \
  {&Sample::name, &v1::Sample::has_##name, &v1::Sample::name, &v1::Sample::set_##name}

constexpr Signal<double> kDoubles[] = {FURROW_SIGNAL(latitude), FURROW_SIGNAL(longitude),
                                       FURROW_SIGNAL(fuel_counter_l)};
constexpr Signal<float> kFloats[] = {
    FURROW_SIGNAL(speed_km_per_h), FURROW_SIGNAL(engine_speed_rpm), FURROW_SIGNAL(engine_load_pct),
    FURROW_SIGNAL(pto_power_kw),   FURROW_SIGNAL(fuel_l_per_h),     FURROW_SIGNAL(tank_level_l),
    FURROW_SIGNAL(width_m)};

#undef FURROW_SIGNAL

void ForEachSignal(const auto& visit) {
  std::ranges::for_each(kDoubles, visit);
  std::ranges::for_each(kFloats, visit);
}

bool IsTime(const google::protobuf::Timestamp& time) {
  return time.seconds() >= 0 && time.seconds() <= logs::kLatestTimeMs / 1000 && time.nanos() >= 0 &&
         time.nanos() < 1'000'000'000;
}

absl::Status BadTime(const v1::Sample& message, size_t index) {
  const std::string field = Format("samples[%d].time", index);
  if (!message.has_time()) return MissingField(field, "every sample needs one.");
  return BadField(code::kOutOfRange, field,
                  Format("has %d seconds and %d nanos; expected a time from 1970 to 9999.%s",
                         message.time().seconds(), message.time().nanos(),
                         message.time().seconds() > 0 ? " Are the seconds milliseconds?" : ""));
}

}  // namespace

absl::StatusOr<std::vector<Sample>> ReadSamples(const v1::StreamLogRequest& chunk) {
  std::vector<Sample> samples;
  samples.reserve(chunk.samples().size());
  for (const v1::Sample& message : chunk.samples()) {
    if (!message.has_time() || !IsTime(message.time())) return BadTime(message, samples.size());
    Sample& sample = samples.emplace_back();
    sample.time_ms = message.time().seconds() * 1000 + message.time().nanos() / 1'000'000;
    ForEachSignal([&]<typename Value>(const Signal<Value>& signal) {
      if ((message.*signal.has)())
        sample.*signal.member = static_cast<Value>((message.*signal.get)());
    });
    if (message.has_working()) sample.working = message.working();
    if (message.has_autonomous()) sample.autonomous = message.autonomous();
    sample.after_pause = message.after_pause();
  }
  return samples;
}

void WriteSample(const Sample& sample, v1::Sample* message) {
  message->mutable_time()->set_seconds(sample.time_ms / 1000);
  message->mutable_time()->set_nanos(static_cast<int32_t>(sample.time_ms % 1000) * 1'000'000);
  ForEachSignal([&](const auto& signal) {
    if (!std::isnan(sample.*signal.member)) (message->*signal.set)(sample.*signal.member);
  });
  if (sample.working) message->set_working(*sample.working);
  if (sample.autonomous) message->set_autonomous(*sample.autonomous);
  message->set_after_pause(sample.after_pause);
}

logs::JobFacts ReadFacts(const v1::LogOpening& opening) {
  const auto number = [](bool given, double value) {
    return given ? CallersNumber(value) : kAbsent;
  };
  return {opening.machine_id(),
          opening.job_id(),
          opening.operation(),
          number(opening.has_rated_power_kw(), opening.rated_power_kw()),
          number(opening.has_rated_engine_speed_rpm(), opening.rated_engine_speed_rpm()),
          number(opening.has_width_m(), opening.width_m())};
}

absl::StatusOr<logs::Corrections> ReadCorrections(const v1::LogOpening& opening) {
  logs::Corrections corrections{.as_logged = opening.no_cleaning()};
  for (const auto& [name, count] : opening.corrections()) {
    const auto* kind = std::ranges::find(logs::kCorrectionNames, name);
    if (kind == logs::kCorrectionNames.end()) {
      return UnknownChoice("corrections", name, logs::kCorrectionNames);
    }
    corrections.counts[kind - logs::kCorrectionNames.begin()] = count;
  }
  return corrections;
}

v1::LogOpening OpeningOf(const logs::JobFacts& facts, int64_t records_left_out,
                         const logs::Corrections& corrections) {
  v1::LogOpening opening;
  opening.set_machine_id(facts.machine_id);
  opening.set_job_id(facts.job_id);
  opening.set_operation(facts.operation);
  if (IsPresent(facts.rated_power_kw)) opening.set_rated_power_kw(facts.rated_power_kw);
  if (IsPresent(facts.rated_engine_speed_rpm)) {
    opening.set_rated_engine_speed_rpm(facts.rated_engine_speed_rpm);
  }
  if (IsPresent(facts.width_m)) opening.set_width_m(facts.width_m);
  opening.set_records_left_out(static_cast<uint32_t>(std::max<int64_t>(0, records_left_out)));
  for (size_t kind = 0; kind < corrections.counts.size(); ++kind) {
    if (corrections.counts[kind] == 0) continue;
    (*opening.mutable_corrections())[std::string(logs::kCorrectionNames[kind])] =
        static_cast<uint32_t>(corrections.counts[kind]);
  }
  return opening;
}

}  // namespace furrow
