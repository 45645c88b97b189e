#include "server/service/telemetry/sample_wire.h"

#include <gtest/gtest.h>

#include "server/telemetry/sample_codec.h"
#include "tests/support/telemetry/log_client.h"

namespace furrow {
namespace {

// Every field that a stream reads of a sample has a value of its own in the first, and only the
// time in the last.
v1::StreamLogRequest FullChunk() {
  v1::StreamLogRequest request = Chunk(300, Machine().Work(4).Log(), /*ends_job=*/true);
  request.mutable_open()->set_job_id("north");
  request.set_acknowledge_only(true);
  v1::Sample* sample = request.mutable_samples(0);
  sample->mutable_time()->set_nanos(250'000'000);
  for (int i = 1; i < v1::Sample::descriptor()->field_count(); ++i) {
    const google::protobuf::FieldDescriptor* field = v1::Sample::descriptor()->field(i);
    if (field->name() == "machine_id" || field->name() == "tank_level_pct") continue;
    if (field->type() == google::protobuf::FieldDescriptor::TYPE_BOOL) {
      v1::Sample::GetReflection()->SetBool(sample, field, i % 2 == 1);
    } else {
      v1::Sample::GetReflection()->SetDouble(sample, field, i + 0.1);
    }
  }
  request.add_samples()->mutable_time();
  return request;
}

std::string Rejoined(v1::StreamLogRequest request, std::span<const logs::Sample> samples) {
  request.clear_samples();
  for (const logs::Sample& sample : samples) WriteSample(sample, request.add_samples());
  return request.SerializeAsString();
}

// Whether it took the bytes, which it may only do as Protobuf would.
bool SplitsAsParsed(const std::string& bytes) {
  const std::optional<SplitChunk> split = SplitSamples(bytes, 100);
  v1::StreamLogRequest rest;
  if (!split || !rest.ParseFromString(split->rest)) return false;
  v1::StreamLogRequest whole;
  EXPECT_TRUE(whole.ParseFromString(bytes));
  EXPECT_EQ(Rejoined(rest, split->samples), Rejoined(whole, Must(ReadSamples(whole))));
  return true;
}

TEST(SampleWireTest, ReadsEveryFieldAsProtobufDoes) {
  EXPECT_TRUE(SplitsAsParsed(FullChunk().SerializeAsString()));
  EXPECT_TRUE(SplitsAsParsed(""));
}

TEST(SampleWireTest, WritesEveryFieldAsProtobufDoes) {
  v1::StreamLogRequest request;
  *request.mutable_samples() = FullChunk().samples();
  std::vector<logs::Sample> samples = Must(ReadSamples(request));
  samples.front().tank_in_percent = samples.front().after_pause = true;
  std::string bytes;
  AppendSamples(samples, bytes);

  ASSERT_TRUE(request.ParseFromString(bytes));
  EXPECT_EQ(request.SerializeAsString(), bytes);
  EXPECT_EQ(request.samples_size(), samples.size());
  const v1::Sample& first = request.samples(0);
  EXPECT_EQ(first.time().nanos(), 250'000'000);
  EXPECT_EQ(first.energy_counter_kwh(), samples.front().energy_counter_kwh);
  EXPECT_EQ(first.tank_level_pct(), samples.front().tank_level_l);
  EXPECT_FALSE(first.has_tank_level_l());
  EXPECT_TRUE(first.after_pause());
}

TEST(SampleWireTest, DamagedBytesAreReadAsProtobufReadsThemOrNotAtAll) {
  const google::protobuf::LogSilencer quiet;
  const std::string bytes = FullChunk().SerializeAsString();
  int taken = 0;
  int left = 0;
  for (size_t at = 0; at < bytes.size(); ++at) {
    ++(SplitsAsParsed(bytes.substr(0, at)) ? taken : left);
    for (int bit = 0; bit < 8; ++bit) {
      std::string flipped = bytes;
      flipped[at] = static_cast<char>(flipped[at] ^ (1 << bit));
      ++(SplitsAsParsed(flipped) ? taken : left);
    }
  }
  EXPECT_GT(taken, 100);
  EXPECT_GT(left, 100);
}

TEST(SampleWireTest, LeavesTooManySamplesAndBadTimesToTheParser) {
  v1::StreamLogRequest request = FullChunk();
  const size_t count = request.samples_size();
  EXPECT_TRUE(SplitSamples(request.SerializeAsString(), count));
  EXPECT_FALSE(SplitSamples(request.SerializeAsString(), count - 1));
  for (const int64_t seconds : {int64_t{-1}, kMorningMs}) {
    request.mutable_samples(1)->mutable_time()->set_seconds(seconds);
    EXPECT_FALSE(SplitSamples(request.SerializeAsString(), count));
  }
}

}  // namespace
}  // namespace furrow
