#include "server/service/telemetry/sample_wire.h"

#include <algorithm>
#include <utility>
#include "engine/logs/signal_table.h"
#include "furrow/v1/fleet_service.pb.h"
#include "furrow/v1/telemetry_service.pb.h"
#include "server/service/messages/wire_reader.h"
#include "server/telemetry/sample_codec.h"

namespace furrow {
namespace {

bool TakeTime(wire::Reader time, int64_t& time_ms) {
  uint64_t seconds = 0;
  uint64_t nanos = 0;
  time.Varint(google::protobuf::Timestamp::kSecondsFieldNumber, seconds);
  time.Varint(google::protobuf::Timestamp::kNanosFieldNumber, nanos);
  time_ms = static_cast<int64_t>(seconds * 1000 + nanos / 1'000'000);
  return time.rest().empty() && seconds <= logs::kLatestTimeMs / 1000 && nanos < 1'000'000'000;
}

constexpr int kLastNumber = std::ranges::max(logs::kSignals, {}, &logs::Signal::number).number;

template <int kNumber>
void TakeField(wire::Reader& fields, logs::Sample& sample) {
  constexpr size_t kIndex =
      std::ranges::find(logs::kSignals, kNumber, &logs::Signal::number) - logs::kSignals;
  if constexpr (kNumber == v1::Sample::kAfterPauseFieldNumber) {
    fields.Flag(kNumber, sample.after_pause);
  } else if constexpr (kIndex < logs::kSignalCount) {
    using S = logs::SignalAt<kIndex>;
    if constexpr (S::kIsState) {
      fields.Flag(kNumber, sample.*S::kMember);
    } else {
      fields.Double(kNumber, sample.*S::kMember);
    }
  }
}

// Leaves in `fields` what follows the signals.
[[gnu::flatten]] bool TakeSample(wire::Reader& fields, logs::Sample& sample) {
  using Sent = v1::Sample;
  const std::optional<wire::Reader> time = fields.Message(Sent::kTimeFieldNumber);
  if (!time || !TakeTime(*time, sample.time_ms)) return false;
  [&]<int... kNumber>(std::integer_sequence<int, kNumber...>) {
    // Most samples end early.
    (void)((TakeField<kNumber>(fields, sample), !fields.rest().empty()) && ...);
  }(std::make_integer_sequence<int, kLastNumber + 1>());
  return true;
}

constexpr size_t kFewBytesPerSample = 48;

}  // namespace

std::optional<SplitChunk> SplitSamples(std::string_view request, size_t most_samples) {
  using Request = v1::StreamLogRequest;
  wire::Reader fields(request);
  uint64_t sequence = 0;
  fields.Message(Request::kOpenFieldNumber);
  fields.Varint(Request::kSequenceFieldNumber, sequence);
  SplitChunk chunk{.rest = std::string(request.substr(0, request.size() - fields.rest().size()))};
  chunk.samples.reserve(std::min(most_samples, fields.rest().size() / kFewBytesPerSample));
  while (std::optional<wire::Reader> sample = fields.Message(Request::kSamplesFieldNumber)) {
    if (chunk.samples.size() == most_samples) return std::nullopt;
    if (!TakeSample(*sample, chunk.samples.emplace_back()) || !sample->rest().empty())
      return std::nullopt;
  }
  const std::string_view tail = fields.rest();
  bool flag = false;
  fields.Flag(Request::kEndOfJobFieldNumber, flag);
  fields.Flag(Request::kAcknowledgeOnlyFieldNumber, flag);
  if (!fields.rest().empty()) return std::nullopt;
  chunk.rest += tail;
  return chunk;
}

std::optional<SplitBatch> SplitFleetSamples(std::string_view request, size_t most_samples) {
  using Request = v1::IngestSamplesRequest;
  wire::Reader fields(request);
  const auto text = [](const std::optional<wire::Reader>& field) {
    return field ? field->rest() : std::string_view();
  };
  SplitBatch split{.fleet = text(fields.Message(Request::kFleetFieldNumber))};
  SampleBatch& batch = split.batch;
  batch.samples.reserve(std::min(most_samples, fields.rest().size() / kFewBytesPerSample));
  batch.machine_ids.reserve(batch.samples.capacity());
  while (std::optional<wire::Reader> sample = fields.Message(Request::kSamplesFieldNumber)) {
    if (batch.samples.size() == most_samples) return std::nullopt;
    if (!TakeSample(*sample, batch.samples.emplace_back())) return std::nullopt;
    batch.machine_ids.push_back(text(sample->Message(v1::Sample::kMachineIdFieldNumber)));
    double tank_level_pct = kAbsent;
    sample->Double(v1::Sample::kTankLevelPctFieldNumber, tank_level_pct);
    AddTankPercent(tank_level_pct, batch.samples.back());
    if (!sample->rest().empty()) return std::nullopt;
  }
  // Over HTTP the path gives it, after the body.
  if (const auto fleet = fields.Message(Request::kFleetFieldNumber)) split.fleet = fleet->rest();
  return fields.rest().empty() ? std::optional(std::move(split)) : std::nullopt;
}

}  // namespace furrow
