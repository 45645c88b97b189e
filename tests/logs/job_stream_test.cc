#include "engine/logs/token/job_stream.h"

#include "engine/data/check.h"
#include "engine/logs/signal_table.h"
#include "engine/logs/token/archive.h"
#include "summarizing.h"
#include "tests/support/paths.h"

namespace furrow::logs {
namespace {

using absl::StatusCode;
using testing::HasSubstr;

JobStream Begin() {
  return {{"tractor-7", "north-field", "plowing", 120, 2200, 3}, {"fuel", 1, "fleet", 99}};
}

std::string_view Body(std::string_view token) { return token.substr(4, token.size() - 8); }

// A day of random driving, with random signals, and faults of every kind.
Samples WildLog(Random& random) {
  Machine machine(random.Chance(0.8) ? 1000 : 200);
  for (int leg = 0; leg < 12; ++leg) {
    machine.Autonomous(random.Chance(0.5));
    machine.Work(random.Uniform(0, 80)).Drive(random.Uniform(5, 40), 2, random.Uniform(-180, 180));
    if (random.Chance(0.3)) machine.Stand(random.Uniform(0, 60));
  }
  Samples samples = machine.Log();
  if (random.Chance(0.5)) samples = WithSlip(samples, 12, 20, random.Below(1000));
  if (random.Chance(0.5)) {
    for (Sample& sample : samples) {
      sample.battery_power_kw = sample.fuel_l_per_h - 4;
      sample.battery_soc_pct = sample.tank_level_l / 10;
      sample.energy_counter_kwh = sample.fuel_counter_l;
    }
  }
  if (random.Chance(0.5)) samples = Without(samples, &Sample::working);
  if (random.Chance(0.3)) samples = Without(samples, &Sample::fuel_counter_l);
  const double noise_m = random.Uniform(0, 0.5);
  int64_t offset_ms = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    Sample& sample = samples[i];
    Shift(sample, random.Chance(0.01) ? 5000 : noise_m * Noise(random), 0);
    if (random.Chance(0.003)) offset_ms += random.Chance(0.5) ? -3'600'000 : 400'000;
    sample.time_ms += offset_ms + (random.Chance(0.003) ? int64_t{1} << 40 : 0);
    if (random.Chance(0.02)) sample.latitude = sample.longitude = 0;
    if (random.Chance(0.01)) sample.fuel_l_per_h = 3276;
    if (random.Chance(0.01)) sample.fuel_counter_l = random.Uniform(-10, 2000);
    if (random.Chance(0.01)) sample.tank_level_l += 50;
    if (random.Chance(0.02))
      std::swap(sample, samples[i - random.Below(std::min<size_t>(i + 1, 150))]);
  }
  return samples;
}

// The summarizer's whole state, and so every summary that it could give.
std::string StateOf(JobStream& stream) {
  Archive archive;
  stream.summarizer().Serialize(archive);
  return std::string(archive.saved());
}

TEST(JobStreamTest, AnyResendsAndResumesGiveTheSameJob) {
  for (uint64_t seed = 1; seed <= 60; ++seed) {
    Random random(seed);
    const Samples samples = WildLog(random);
    std::vector<std::span<const Sample>> chunks;
    for (std::span<const Sample> rest = samples; !rest.empty();) {
      const size_t size = random.Below(random.Chance(0.5) ? 4 : 60);
      rest = rest.subspan(chunks.emplace_back(rest.first(std::min(size, rest.size()))).size());
    }

    JobStream whole = Begin();
    for (const auto chunk : chunks) Must(whole.Add(whole.sequence() + 1, chunk, false));
    JobStream stream = Begin();
    std::vector<std::string> tokens;
    while (stream.sequence() < chunks.size()) {
      const uint64_t due = stream.sequence() + 1;
      const uint64_t sent = random.Chance(0.2) ? 1 + random.Below(due) : due;
      ASSERT_EQ(Must(stream.Add(sent, chunks[sent - 1], false)), sent == due);
      tokens.push_back(stream.Token());
      if (random.Chance(0.1) && tokens.size() > 2) tokens.resize(tokens.size() - 2);
      stream = Must(JobStream::Resume(tokens.back()));
    }

    ASSERT_TRUE(StateOf(stream) == StateOf(whole)) << seed;
    const Summary broken = stream.summarizer().Summarize();
    const Summary unbroken = whole.summarizer().Summarize();
    EXPECT_EQ(Made(broken), Made(unbroken));
    EXPECT_THAT(broken.fuel_l, testing::NanSensitiveDoubleEq(unbroken.fuel_l));
    EXPECT_THAT(broken.all.working.meters,
                testing::NanSensitiveDoubleEq(unbroken.all.working.meters));
  }
}

TEST(JobStreamTest, HowALogIsCutChangesNothingUnlessSamplesAreLate) {
  int compared = 0;
  for (uint64_t seed = 1; seed <= 60; ++seed) {
    Random random(seed);
    JobStream singly = Begin();
    Samples timely;
    for (const Sample& sample : WildLog(random)) {
      if (timely.size() > 100 && sample.time_ms < timely[timely.size() - 50].time_ms) continue;
      timely.push_back(sample);
      Must(singly.Add(timely.size(), {&sample, 1}, false));
    }
    if (Made(singly.summarizer().Summarize()).contains("late_sample")) continue;
    JobStream whole = Begin();
    Must(whole.Add(1, timely, false));

    ASSERT_TRUE(StateOf(singly) == StateOf(whole)) << seed;
    ++compared;
  }
  EXPECT_GT(compared, 20);
}

TEST(JobStreamTest, AChunkIsSortedBeforeAnySampleIsLate) {
  Samples samples = FieldLog();
  std::rotate(samples.begin() + 300, samples.begin() + 600, samples.end());
  samples.push_back(samples.front());
  samples.back().time_ms = 5000;  // a clock that has lost its date
  JobStream stream = Begin();
  Must(stream.Add(1, samples, true));
  const Summary summary = stream.summarizer().Summarize();

  EXPECT_THAT(summary.all.total, Is(1135, 2270));
  EXPECT_EQ(summary.start_ms, kMorningMs);
  EXPECT_EQ(Made(summary), (Counts{{"late_sample", 1}, {"reordered_sample", 1}}));
  EXPECT_EQ(summary.sensor_fault, "");
}

TEST(JobStreamTest, AJobThatLostMuchToLatenessIsASensorFault) {
  const Samples samples = Without(FieldLog(), &Sample::fuel_counter_l, &Sample::tank_level_l);
  const auto fault = [&](std::initializer_list<std::pair<size_t, size_t>> chunks) {
    JobStream stream = Begin();
    for (const auto& [from, to] : chunks) {
      Must(stream.Add(stream.sequence() + 1, std::span(samples).subspan(from, to - from), false));
    }
    return stream.summarizer().Summarize().sensor_fault;
  };

  EXPECT_EQ(fault({{0, 300}, {600, 1136}, {300, 600}}), "samples_lost");
  EXPECT_EQ(fault({{300, 1136}, {0, 300}}), "samples_lost");
  EXPECT_EQ(fault({{0, 1136}, {0, 600}}), "");  // a copy
}

TEST(JobStreamTest, AResentChunkMustAgreeInEveryValue) {
  const Samples samples = Machine().Work(20).Log();
  JobStream stream = Begin();
  Must(stream.Add(1, samples, false));

  ForEachSignal([&]<typename S>(S) {
    Samples changed = samples;
    if constexpr (S::kIsState) {
      changed[3].*S::kMember = !(changed[3].*S::kMember).value_or(false);
    } else {
      changed[3].*S::kMember = 1;
    }
    EXPECT_THAT(stream.Add(1, changed, false), IsRefused("other samples"))
        << S::kSignal.quantity->name;
  });
  Samples paused = samples;
  paused[3].after_pause = true;
  EXPECT_THAT(stream.Add(1, paused, false), IsRefused("other samples"));
}

TEST(JobStreamTest, ASkippedChunkAReusedNumberAndAChunkAfterTheEndAreErrors) {
  const Samples samples = FieldLog();
  const auto chunk = [&](size_t number) { return std::span(samples).subspan(10 * number, 10); };
  JobStream stream = Begin();
  Must(stream.Add(1, chunk(1), false));

  EXPECT_THAT(stream.Add(0, chunk(2), false), IsRefused("numbered from 1"));
  EXPECT_THAT(stream.Add(1, chunk(2), false), IsRefused("must be number 2"));
  EXPECT_THAT(stream.Add(3, chunk(3), false),
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("chunk 2 was due")));
  EXPECT_TRUE(Must(stream.Add(2, chunk(2), true)));
  EXPECT_FALSE(Must(stream.Add(2, chunk(2), true)));
  EXPECT_THAT(stream.Add(3, chunk(3), false),
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("ended with chunk 2")));
  EXPECT_EQ(stream.summarizer().Summarize().records, 20);
}

// Every list is full: the names, the reorder window, the straights, a parked machine's steps and
// the losses.
size_t FullestToken(Samples samples, const std::string& traction_dataset) {
  const std::string name(kMaxTextBytes, 'x');
  JobStream stream({name, name, name}, {name, 1, name, 99, name, traction_dataset});
  size_t fullest = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    samples[i].pto_power_kw = samples[i].width_m = 3;
    samples[i].autonomous = i % 2 == 0;
    samples[i].tank_level_l -= 30 * static_cast<float>(std::min<size_t>(9, i / 1500));
    Must(stream.Add(i + 1, std::span(samples).subspan(i, 1), false));
    if (i + 2000 > samples.size()) fullest = std::max(fullest, stream.Token().size());
  }
  EXPECT_EQ(stream.summarizer().Summarize().fuel_losses.size(), 8);
  return fullest;
}

TEST(JobStreamTest, TheFullestTokenIsWithinTheLimit) {
  const Samples log = Machine().Park(15'000).Field(40).Stand(400).Log();
  Samples every_signal = WithSlip(log, 12, 20, 1);
  for (Sample& sample : every_signal) {
    sample.depth_cm = sample.engine_torque_pct = sample.engine_friction_pct = 10;
    sample.reference_torque_nm = sample.engine_power_kw = sample.battery_power_kw =
        sample.engine_load_pct;
    sample.energy_counter_kwh = sample.battery_soc_pct = 50;
  }
  const size_t usual = FullestToken(Without(log, &Sample::working), "");
  const size_t fullest =
      FullestToken(Without(every_signal, &Sample::working), std::string(kMaxTextBytes, 'x'));

  EXPECT_GT(usual, 14'000);
  EXPECT_LE(usual, 16'000);
  EXPECT_GT(fullest, 20'000);
  EXPECT_LE(fullest + 1000, kMaxTokenBytes);  // with room for every tally that is empty here
}

TEST(JobStreamTest, ADamagedTokenIsRefused) {
  const std::string token = Begin().Token();
  std::string flipped = token;
  flipped[40] ^= 1;

  EXPECT_THAT(JobStream::Resume(flipped), IsRefused("damaged"));
  EXPECT_THAT(JobStream::Resume(token.substr(0, token.size() - 1)), IsRefused("cut short"));
  EXPECT_THAT(JobStream::Resume("hello"), IsRefused("not a token"));
  EXPECT_THAT(JobStream::Resume(SealToken(std::string(kMaxTokenBytes, 0))),
              IsRefused("not a token"));
  EXPECT_THAT(JobStream::Resume(SealToken(std::string(Body(token)) + "x")), IsRefused("no log"));
}

TEST(JobStreamTest, AForgedTokenIsRefusedOrGoesOn) {
  Random random(1);
  const Samples samples = WildLog(random);
  JobStream honest = Begin();
  Must(honest.Add(1, std::span(samples).first(300), false));
  const std::string token = honest.Token();
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string body(Body(token));
    body[random.Below(body.size())] = static_cast<char>(random.Below(256));
    absl::StatusOr<JobStream> forged = JobStream::Resume(SealToken(body));
    refused += forged.ok() ? 0 : 1;
    if (!forged.ok()) continue;
    forged->Add(forged->sequence() + 1, std::span(samples).subspan(300, 50), true).IgnoreError();
    const Summary summary = forged->summarizer().Summarize();
    ASSERT_FALSE(summary.fuel_l < 0 || summary.all.total.meters < 0) << trial;
    ASSERT_LE(forged->Token().size(), kMaxTokenBytes);
  }
  EXPECT_GT(refused, 100);
}

// Each token was made after 1,000 samples of this log, and is never made again.
TEST(JobStreamTest, AReleasedTokenOfEachFormatResumes) {
  const Samples samples = Without(FieldLog(), &Sample::working);
  for (const std::string format : {"1", "2"}) {
    SCOPED_TRACE(format);
    JobStream stream = Must(
        JobStream::Resume(Contents(SourcePath("tests/logs/stored/" + format + "/field.token"))));
    EXPECT_FALSE(Must(stream.Add(1, std::span(samples).first(1000), false)));
    Must(stream.Add(2, std::span(samples).subspan(1000), true));
    const Summary summary = stream.summarizer().Summarize();

    EXPECT_EQ(stream.summarizer().facts().job_id, "north-field");
    EXPECT_EQ(stream.terms().dataset, "fleet");
    EXPECT_EQ(stream.terms().owner, "north");
    EXPECT_EQ(stream.terms().traction_dataset, format == "1" ? "" : "passes");
    EXPECT_THAT(summary.all.total, Is(1135, 2270));
    EXPECT_NEAR(summary.all.working.meters, 2000, 80);
    EXPECT_NEAR(summary.fuel_l, kFieldL, 1e-6);
  }
}

}  // namespace
}  // namespace furrow::logs
