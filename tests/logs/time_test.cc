#include "summarizing.h"

namespace furrow::logs {
namespace {

constexpr int64_t kHourMs = 3'600'000;

void ExpectWholeField(const Summary& summary, const Counts& corrections) {
  EXPECT_THAT(summary.all.total, Is(1135, 2270));
  EXPECT_NEAR(summary.fuel_l, kFieldL, 1e-6);
  EXPECT_EQ(summary.start_ms, kMorningMs);
  EXPECT_EQ(summary.end_ms, kMorningMs + 1'135'000);
  EXPECT_EQ(Made(summary), corrections);
}

// Makes the sample at `index` arrive after `count` later ones.
Samples Delayed(Samples samples, ptrdiff_t index, ptrdiff_t count) {
  const auto place = samples.begin() + index;
  std::rotate(place, place + 1, place + 1 + count);
  return samples;
}

TEST(TimeTest, SamplesAreReorderedWithinTheWindowAndLateBeyondIt) {
  ExpectWholeField(Summarize(Delayed(FieldLog(), 250, kReorderWindow)), {{"reordered_sample", 1}});

  const Summary late = Summarize(Delayed(FieldLog(), 250, kReorderWindow + 1));
  ExpectWholeField(late, {{"late_sample", 1}});
  EXPECT_EQ(late.records - late.samples, 1);
  EXPECT_TRUE(Warns(late, code::kLateSamples));
}

TEST(TimeTest, ARepeatCountsOnceAndSignalsOfOneTimeAreJoined) {
  Samples samples;
  const Samples places = Without(FieldLog(), &Sample::fuel_counter_l, &Sample::working);
  const Samples engines = Without(FieldLog(), &Sample::latitude, &Sample::longitude);
  for (size_t i = 0; i < places.size(); ++i) {
    samples.insert(samples.end(), {places[i], engines[i], places[i]});
  }

  ExpectWholeField(Summarize(samples), {{"repeated_sample", 1136}});
}

TEST(TimeTest, ACopyOfTheLogAddsNothing) {
  const Samples once = FieldLog();
  Samples twice = once;
  twice.insert(twice.end(), once.begin(), once.end());

  ExpectWholeField(Summarize(twice), {{"late_sample", 1036}, {"repeated_sample", 100}});
}

TEST(TimeTest, AStrayTimeIsDroppedWhereverItComes) {
  for (const ptrdiff_t place : {0, 1, 500, 1100, 1136}) {
    for (const int64_t time_ms : {kMorningMs + 5 * kHourMs, kLatestTimeMs}) {
      Samples samples = FieldLog();
      samples.insert(samples.begin() + place, {.time_ms = time_ms, .fuel_counter_l = 9000});
      SCOPED_TRACE(place);

      ExpectWholeField(Summarize(samples), {{"stray_time", 1}});
    }
  }
  Samples from_1980 = FieldLog();
  from_1980.insert(from_1980.begin(), {{.time_ms = 315'532'800'000}, {.time_ms = 315'532'801'000}});
  ExpectWholeField(Summarize(from_1980), {{"stray_time", 2}});
}

TEST(TimeTest, TheRepeatedAutumnHourIsNoCopy) {
  Samples samples = FieldLog();
  for (Sample& sample : std::span(samples).subspan(600)) sample.time_ms -= kHourMs;

  ExpectWholeField(Summarize(samples), {{"clock_change", 1}});
  ExpectWholeField(Summarize(Delayed(samples, 598, 4)),
                   {{"clock_change", 1}, {"reordered_sample", 1}});
}

TEST(TimeTest, OnAnAutumnNightTheChangeNeedsNoProofAndOnASpringMorningItDoes) {
  constexpr int64_t kAutumnNightMs = 1'729'997'400'000;  // 2024-10-27 02:50
  const auto bare = [](int64_t start_ms) {
    Samples samples = Without(Machine(1000, start_ms).Field(10).Log(), &Sample::latitude,
                              &Sample::fuel_counter_l);
    for (Sample& sample : std::span(samples).subspan(600)) sample.time_ms -= kHourMs;
    samples.erase(samples.begin() + 590, samples.begin() + 610);
    return Summarize(samples);
  };

  EXPECT_EQ(bare(kAutumnNightMs).all.total.seconds, 1135);
  EXPECT_EQ(bare(kMorningMs).corrections[Correction::kClockChange], 0);
}

TEST(TimeTest, TheLogGoesOnAfterALongRunOfStrayTimes) {
  Samples samples = Machine().Field(40).Log();
  for (Sample& sample : std::span(samples).subspan(1000, 150)) sample.time_ms += 3000 * kHourMs;
  const Summary summary = Summarize(samples);

  EXPECT_EQ(summary.end_ms, samples.back().time_ms);
  EXPECT_NEAR(summary.all.total.seconds, 4585, 110);
  EXPECT_NEAR(summary.all.total.seconds + summary.gap_time_s, 4585, 1e-3);
  EXPECT_EQ(summary.corrections[Correction::kStrayTime], 100);
}

TEST(TimeTest, RareSignalsThatComeApartAreNoGaps) {
  const Samples all = Machine().Field(40).Log();
  for (const size_t period : {90, 300}) {
    Samples samples;
    for (size_t i = 0; i + 5 < all.size(); i += period) {
      samples.push_back(
          {.time_ms = all[i].time_ms, .latitude = all[i].latitude, .longitude = all[i].longitude});
      samples.push_back({.time_ms = all[i + 5].time_ms, .fuel_l_per_h = 24});
    }
    const Summary summary = Summarize(samples);

    EXPECT_EQ(summary.all.total.seconds, 4505);
    EXPECT_NEAR(summary.fuel_l, 24 * 4505 / 3600.0, 0.01);
  }
}

TEST(TimeTest, TwoMachinesInOneLogAreAFault) {
  Samples samples;
  for (Sample sample : FieldLog()) {
    samples.push_back(sample);
    Shift(sample, 500, 0);
    samples.push_back(sample);
  }
  const Summary summary = Summarize(samples);

  EXPECT_EQ(Made(summary), (Counts{{"conflicting_sample", 1136}}));
  EXPECT_EQ(summary.sensor_fault, code::kLogUnusable);
}

TEST(TimeTest, ACopyThatStartsAnHourBackIsNoClockChange) {
  const Samples once = Machine().Field(40).Log();
  Samples samples = once;
  samples.insert(samples.end(), once.end() - 3600, once.end());

  EXPECT_THAT(Summarize(samples).all.total, Is(4585, 9170));
}

TEST(TimeTest, AGapIsLeftOutOfTimeDistanceAndRate) {
  Samples samples = Without(FieldLog(), &Sample::fuel_counter_l);
  samples.erase(samples.begin() + 231, samples.begin() + 460);  // two passes, and two turns
  const Summary summary = Summarize(samples);

  EXPECT_THAT(summary.all.total, Is(905, 1810));
  EXPECT_EQ(summary.gap_time_s, 230);
  EXPECT_NEAR(summary.fuel_l, kFieldL - (24 * 200 + 12 * 30) / 3600.0, 1e-6);
  EXPECT_EQ(Made(summary), (Counts{{"gap", 1}}));
  EXPECT_EQ(summary.sensor_fault, "");
}

TEST(TimeTest, ALogWithoutADateHasNoStart) {
  const Summary summary = Summarize(Machine(1000, 0).Field(10).Log());

  EXPECT_EQ(summary.start_ms, std::nullopt);
  EXPECT_THAT(summary.all.total, Is(1135, 2270));
}

}  // namespace
}  // namespace furrow::logs
