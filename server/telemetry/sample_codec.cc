#include "server/telemetry/sample_codec.h"

#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/data/check.h"
#include "engine/data/problem.h"
#include "engine/data/text.h"
#include "engine/logs/signal_table.h"

namespace furrow {
namespace {

using logs::Sample;

// By signal.
const auto& SampleFields() {
  static const auto kFields = [] {
    std::array<const google::protobuf::FieldDescriptor*, logs::kSignalCount> fields{};
    std::ranges::transform(logs::kSignals, fields.begin(), [](const logs::Signal& signal) {
      return v1::Sample::descriptor()->FindFieldByNumber(signal.number);
    });
    return fields;
  }();
  return kFields;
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

using Wire = google::protobuf::internal::WireFormatLite;

// A tag takes up to two bytes and a value up to ten, and the time has two values inside it.
constexpr size_t kMostSampleBytes = 12 * (logs::kSignalCount + 4);
constexpr int kLastSampleField = v1::Sample::kTankLevelPctFieldNumber;
static_assert(std::ranges::max(logs::kSignals, {}, &logs::Signal::number).number <=
              kLastSampleField);

// Each of these writes at `out`, and returns where it ended.
uint8_t* PutTime(int64_t time_ms, uint8_t* out) {
  using google::protobuf::Timestamp;
  const int64_t seconds = time_ms / 1000;
  const int32_t nanos = static_cast<int32_t>(time_ms % 1000) * 1'000'000;
  uint8_t* const length =
      Wire::WriteTagToArray(v1::Sample::kTimeFieldNumber, Wire::WIRETYPE_LENGTH_DELIMITED, out);
  out = length + 1;
  if (seconds != 0) out = Wire::WriteInt64ToArray(Timestamp::kSecondsFieldNumber, seconds, out);
  if (nanos != 0) out = Wire::WriteInt32ToArray(Timestamp::kNanosFieldNumber, nanos, out);
  *length = static_cast<uint8_t>(out - length - 1);
  return out;
}

template <int kNumber>
uint8_t* PutField(const Sample& sample, uint8_t* out) {
  constexpr bool kIsPercent = kNumber == v1::Sample::kTankLevelPctFieldNumber;
  constexpr size_t kIndex =
      kIsPercent
          ? IndexOf(logs::Field::kTankLevel)
          : std::ranges::find(logs::kSignals, kNumber, &logs::Signal::number) - logs::kSignals;
  if constexpr (kNumber == v1::Sample::kAfterPauseFieldNumber) {
    if (sample.after_pause) out = Wire::WriteBoolToArray(kNumber, true, out);
  } else if constexpr (kIndex < logs::kSignalCount) {
    using S = logs::SignalAt<kIndex>;
    const auto value = sample.*S::kMember;
    if constexpr (S::kIsState) {
      if (value) out = Wire::WriteBoolToArray(kNumber, *value, out);
    } else if (!std::isnan(value) && (S::kSignal.field != logs::Field::kTankLevel ||
                                      sample.tank_in_percent == kIsPercent)) {
      out = Wire::WriteDoubleToArray(kNumber, value, out);
    }
  }
  return out;
}

// In the order of the fields' numbers, as Protobuf writes them.
[[gnu::flatten]] uint8_t* PutSample(const Sample& sample, uint8_t* out) {
  out = PutTime(sample.time_ms, out);
  [&]<int... kNumber>(std::integer_sequence<int, kNumber...>) {
    ((out = PutField<kNumber>(sample, out)), ...);
  }(std::make_integer_sequence<int, kLastSampleField + 1>());
  return out;
}

}  // namespace

Sample ReadSample(const v1::Sample& message) {
  const auto& fields = SampleFields();
  const google::protobuf::Reflection& values = *v1::Sample::GetReflection();
  const google::protobuf::Timestamp& time = message.time();
  Sample sample;
  if (!message.has_time()) {
    sample.time_ms = kNoTime;
  } else if (IsTime(time)) {
    sample.time_ms = time.seconds() * 1000 + time.nanos() / 1'000'000;
  } else {
    sample.time_ms = time.seconds() > 0 ? logs::kLatestTimeMs : 0;
  }
  logs::ForEachSignal([&]<typename S>(S) {
    const auto* field = fields[IndexOf(S::kSignal.field)];
    if (!values.HasField(message, field)) return;
    auto& value = sample.*S::kMember;
    if constexpr (S::kIsState) {
      value = values.GetBool(message, field);
    } else {
      value = static_cast<std::decay_t<decltype(value)>>(values.GetDouble(message, field));
    }
  });
  sample.after_pause = message.after_pause();
  return sample;
}

void AddTankPercent(double level_pct, Sample& sample) {
  if (logs::IsReported(sample.tank_level_l) || std::isnan(level_pct)) return;
  sample.tank_level_l = static_cast<float>(level_pct);
  sample.tank_in_percent = true;
}

absl::StatusOr<std::vector<Sample>> ReadSamples(const v1::StreamLogRequest& chunk) {
  std::vector<Sample> samples;
  samples.reserve(chunk.samples().size());
  for (const v1::Sample& message : chunk.samples()) {
    if (!message.has_time() || !IsTime(message.time())) return BadTime(message, samples.size());
    samples.push_back(ReadSample(message));
  }
  return samples;
}

void WriteSample(const Sample& sample, v1::Sample* message) {
  std::array<uint8_t, kMostSampleBytes> bytes{};
  const uint8_t* end = PutSample(sample, bytes.data());
  google::protobuf::io::CodedInputStream input(bytes.data(), static_cast<int>(end - bytes.data()));
  message->MergeFromCodedStream(&input);
}

void AppendSamples(std::span<const Sample> samples, std::string& request) {
  // The head has the sample's size, so it is written last: a tag, and one or two bytes of length.
  constexpr size_t kMostHeadBytes = 3;
  std::array<uint8_t, kMostHeadBytes + kMostSampleBytes> bytes{};
  uint8_t* const body = &bytes[kMostHeadBytes];
  for (const Sample& sample : samples) {
    const uint8_t* end = PutSample(sample, body);
    const auto size = static_cast<uint32_t>(end - body);
    uint8_t* const head = body - 1 - Wire::UInt32Size(size);
    Wire::WriteUInt32NoTagToArray(size,
                                  Wire::WriteTagToArray(v1::StreamLogRequest::kSamplesFieldNumber,
                                                        Wire::WIRETYPE_LENGTH_DELIMITED, head));
    request.append(reinterpret_cast<const char*>(head), end - head);
  }
}

logs::JobFacts ReadFacts(const v1::LogOpening& opening) {
  const auto number = [](bool given, double value) {
    return given ? CallersNumber(value) : kAbsent;
  };
  const v1::TerminalTotals& totals = opening.terminal_totals();
  return {opening.machine_id(),
          opening.job_id(),
          opening.operation(),
          number(opening.has_rated_power_kw(), opening.rated_power_kw()),
          number(opening.has_rated_engine_speed_rpm(), opening.rated_engine_speed_rpm()),
          number(opening.has_width_m(), opening.width_m()),
          number(opening.has_battery_capacity_kwh(), opening.battery_capacity_kwh()),
          number(opening.has_tractor_mass_kg(), opening.tractor_mass_kg()),
          opening.drive(),
          {number(totals.has_area_ha(), totals.area_ha()),
           number(totals.has_working_distance_m(), totals.working_distance_m()),
           number(totals.has_fuel_l(), totals.fuel_l())}};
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
  opening.set_drive(facts.drive);
  using Opening = v1::LogOpening;
  using Totals = v1::TerminalTotals;
  for (const auto& [set, value] :
       {std::pair(&Opening::set_rated_power_kw, facts.rated_power_kw),
        std::pair(&Opening::set_rated_engine_speed_rpm, facts.rated_engine_speed_rpm),
        std::pair(&Opening::set_width_m, facts.width_m),
        std::pair(&Opening::set_battery_capacity_kwh, facts.battery_capacity_kwh),
        std::pair(&Opening::set_tractor_mass_kg, facts.tractor_mass_kg)}) {
    if (IsPresent(value)) (opening.*set)(value);
  }
  for (const auto& [set, value] :
       {std::pair(&Totals::set_area_ha, facts.terminal.area_ha),
        std::pair(&Totals::set_working_distance_m, facts.terminal.working_distance_m),
        std::pair(&Totals::set_fuel_l, facts.terminal.fuel_l)}) {
    if (IsPresent(value)) (opening.mutable_terminal_totals()->*set)(value);
  }
  opening.set_records_left_out(static_cast<uint32_t>(std::max<int64_t>(0, records_left_out)));
  for (size_t kind = 0; kind < corrections.counts.size(); ++kind) {
    if (corrections.counts[kind] == 0) continue;
    (*opening.mutable_corrections())[std::string(logs::kCorrectionNames[kind])] =
        static_cast<uint32_t>(corrections.counts[kind]);
  }
  return opening;
}

}  // namespace furrow
