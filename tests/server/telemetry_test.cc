#include <google/protobuf/util/message_differencer.h>

#include "engine/logs/files/fields.h"
#include "engine/logs/token/job_stream.h"
#include "server/datasets/append.h"
#include "server/datasets/scan.h"
#include "server/service/messages/limits.h"
#include "server/service/telemetry/sample_wire.h"
#include "server/telemetry/sample_codec.h"
#include "service_fixture.h"
#include "tests/support/await.h"
#include "tests/support/paths.h"
#include "tests/support/telemetry/log_client.h"

namespace furrow {
namespace {

using absl::StatusCode;
using testing::_;
using testing::Contains;
using testing::HasSubstr;
using testing::Property;

constexpr char kTractor[] = "machine_id: 't7' job_id: 'north' rated_power_kw: 140 width_m: 3 ";
const std::string kToFleet = std::string(kTractor) + "dataset: 'fleet'";

auto Warning(const std::string& code) { return Contains(Property(&v1::Problem::code, code)); }

MATCHER_P(IsSummary, expected, "") {
  *result_listener << arg.DebugString() << "is not\n" << expected.DebugString();
  return google::protobuf::util::MessageDifferencer::Equals(arg, expected);
}

class TelemetryTest : public testing::Test {
 protected:
  // A replica on the test's store.
  std::unique_ptr<Server> Start(LogOptions logs = {}) const {
    auto server = Must(Server::Start(
        {.listen = Address{"127.0.0.1", 0}, .store = folder_.path() / "store.db", .logs = logs}));
    EXPECT_THAT(AddBuiltins(server->registry()), IsOk());
    server->Open();
    return server;
  }

  static std::shared_ptr<grpc::Channel> To(const Server& server) {
    return ChannelTo(server.options().listen->ToString());
  }

  LogClient Connect() const { return LogClient(channel_); }
  double Metric(const std::string& series) { return MetricIn(server_->Scrape(), series); }
  size_t Rows() { return server_->store().datasets.Get("fleet").value_or(DatasetRecord()).rows; }

  std::string DatasetCsv() {
    DatasetStore& store = server_->store().datasets;
    std::string csv;
    EXPECT_THAT(WriteDatasetCsv(store, Must(store.Get("fleet")),
                                [&](std::string_view text) {
                                  csv += text;
                                  return absl::OkStatus();
                                }),
                IsOk());
    return csv;
  }

  // The replies, then the status.
  std::pair<std::vector<v1::UploadLogResponse>, grpc::Status> Upload(const std::string& header,
                                                                     const std::string& bytes) {
    grpc::ClientContext context;
    const auto stream = v1::TelemetryService::Stub(channel_).UploadLog(&context);
    v1::UploadLogRequest request;
    *request.mutable_header() = Parse<v1::UploadLogHeader>(
        Format("files { name: 'north.csv' size_bytes: %d } %s", bytes.size(), header));
    request.set_data(bytes);
    stream->Write(request);
    stream->WritesDone();
    std::vector<v1::UploadLogResponse> replies;
    for (v1::UploadLogResponse reply; stream->Read(&reply);) replies.push_back(reply);
    return {replies, stream->Finish()};
  }

  ScratchFolder folder_;
  std::unique_ptr<Server> server_ = Start();
  std::shared_ptr<grpc::Channel> channel_ = To(*server_);
  Samples field_ = Machine().Field(20).Log();
};

TEST_F(TelemetryTest, ANightParkedIsNeitherExpectedToBurnNorAnAlert) {
  const v1::JobSummary day = Must(Connect().Run(kTractor, Machine(5000).Field(20).Log()));
  const v1::JobSummary night =
      Must(Connect().Run(kToFleet, Machine(5000).Park(14 * 3600).Field(20).Log()));

  EXPECT_EQ(night.engine_off_time_s(), 14 * 3600);
  EXPECT_EQ(night.idle_time_s(), 0);
  EXPECT_EQ(night.field_efficiency_pct(), day.field_efficiency_pct());
  EXPECT_EQ(night.expected_fuel_l().value(), day.expected_fuel_l().value());
  EXPECT_EQ(night.alert(), "");
  EXPECT_EQ(night.stored(), "added");
}

TEST_F(TelemetryTest, ALossRaisesItsAlertBeforeTheJobEnds) {
  Samples samples = Machine().Park(1800).Log();
  for (logs::Sample& sample : std::span(samples).subspan(900)) sample.tank_level_l -= 60;
  LogClient client = Connect();
  Must(client.Open(kTractor));
  const v1::JobSummary so_far = Must(client.Send(Chunk(1, samples))).summary();
  Must(client.Send(Chunk(2, {}, true)));

  EXPECT_EQ(so_far.alert(), "fuel_lost");
  ASSERT_EQ(so_far.fuel_losses_size(), 1);
  EXPECT_EQ(so_far.fuel_losses(0).fuel_l(), 60);
  EXPECT_NEAR(so_far.fuel_losses(0).start_time().seconds(), logs::Seconds(kMorningMs) + 900, 30);
  EXPECT_EQ(Metric(R"(furrow_fuel_alerts_total{alert="fuel_lost"})"), 1);
}

TEST_F(TelemetryTest, AJobThatEarlierRulesStoredIsAlreadyThere) {
  Table row(1);
  for (const auto& [name, text] : {std::pair("id", "north"), std::pair("machine_id", "t7"),
                                   std::pair("start_time", "2024-05-01 08:00:00"),
                                   std::pair("end_time", "2024-05-01 08:38:05")}) {
    row.Put({name, std::vector<std::string>{text}});
  }
  for (const auto& [name, number] :
       {std::pair("rated_power_kw", 140.0), std::pair("area_ha", 1.8)}) {
    row.Put({name, std::vector{number}});
  }
  Must(AppendRows(server_->store().datasets, {.dataset = "fleet", .task = "fuel", .table = row}));

  EXPECT_EQ(Must(Connect().Run(kToFleet, field_)).stored(), "already_there");
  EXPECT_THAT(Connect().Run(kToFleet, Machine().Field(21).Log()),
              StatusIs(StatusCode::kAlreadyExists, _));
  EXPECT_EQ(Rows(), 1);
}

TEST_F(TelemetryTest, SteadyPassesAreStoredOnceAndALogWithoutThemSaysWhy) {
  const std::string opening = std::string(kTractor) + "traction_dataset: 'fleet' drive: 'mfwd'";
  const v1::JobSummary job = Must(Connect().Run(opening, WithSlip(field_, 18, 30, 1)));
  Must(Connect().Run(opening, WithSlip(field_, 18, 30, 1)));
  const v1::JobSummary other = Must(Connect().Run(opening, WithSlip(field_, 18, 30, 2)));
  const v1::JobSummary plain = Must(Connect().Run(opening, field_));

  EXPECT_NEAR(job.slip_pct(), 18, 1);
  EXPECT_EQ(job.traction_rows(), 20);
  EXPECT_EQ(Rows(), 20);
  EXPECT_THAT(other.warnings(), Warning("not_stored"));
  EXPECT_THAT(plain.warnings(),
              Contains(Property(&v1::Problem::message, HasSubstr("wheel_speed_km_per_h"))));
  EXPECT_THAT(Connect().Open(kToFleet), StatusIs(StatusCode::kFailedPrecondition, _));
}

TEST_F(TelemetryTest, AnIdThatNoFileCanHoldIsRefused) {
  EXPECT_THAT(Connect().Open(R"(machine_id: 't7' job_id: 'a\0b' dataset: 'fleet')"),
              IsRefused("NUL"));
}

TEST_F(TelemetryTest, EverySignalCrossesTheWireUnderItsOwnName) {
  logs::Sample sent{.time_ms = kMorningMs};
  for (const logs::Signal& signal : logs::kSignals) {
    EXPECT_EQ(v1::Sample::descriptor()->FindFieldByNumber(signal.number)->name(),
              signal.quantity->name);
    Put(signal.number, signal.field, sent);
  }
  const v1::StreamLogRequest request = Chunk(1, {&sent, 1});
  const SplitChunk split = SplitSamples(request.SerializeAsString(), 1).value_or(SplitChunk());

  ASSERT_EQ(split.samples.size(), 1);
  for (const logs::Signal& signal : logs::kSignals) {
    EXPECT_EQ(ValueOf(split.samples[0], signal.field), ValueOf(sent, signal.field));
    EXPECT_EQ(ValueOf(Must(ReadSamples(request))[0], signal.field), ValueOf(sent, signal.field));
  }
}

v1::StreamLogRequest AcknowledgeOnly(v1::StreamLogRequest request) {
  request.set_acknowledge_only(true);
  return request;
}

TEST_F(TelemetryTest, AChunkThatIsOnlyAcknowledgedCountsOnceInTheNextToken) {
  const v1::StreamLogRequest first = Chunk(1, std::span(field_).first(101));
  const v1::StreamLogRequest second = Chunk(2, std::span(field_).subspan(101, 50));
  LogClient usual = Connect();
  Must(usual.Open(kTractor));
  Must(usual.Send(first));
  const v1::StreamLogResponse expected = Must(usual.Send(second));
  LogClient client = Connect();
  Must(client.Open(kTractor));

  EXPECT_EQ(Must(client.Send(AcknowledgeOnly(first))).ShortDebugString(), "sequence: 1");
  EXPECT_EQ(Must(client.Send(AcknowledgeOnly(first))).ShortDebugString(),
            "sequence: 1 repeated: true");
  Must(client.Send(AcknowledgeOnly(second)));
  const v1::StreamLogResponse asked_again = Must(client.Send(second));
  EXPECT_EQ(asked_again.resume_token(), expected.resume_token());
  EXPECT_THAT(asked_again.summary(), IsSummary(expected.summary()));
  EXPECT_THAT(client.Send(AcknowledgeOnly(Chunk(4, {}))),
              StatusIs(StatusCode::kFailedPrecondition, HasSubstr("chunk 3 was due")));
}

TEST_F(TelemetryTest, AnOpeningAndALastChunkAlwaysGetTheSummaryAndAToken) {
  v1::StreamLogRequest first = AcknowledgeOnly(Chunk(1, std::span(field_).first(101)));
  *first.mutable_open() = Parse<v1::LogOpening>(kToFleet);
  const v1::StreamLogResponse opened = Must(Connect().Send(first));
  LogClient client = Connect();
  Must(client.Open("", opened.resume_token()));
  const v1::StreamLogRequest last = AcknowledgeOnly(Chunk(2, std::span(field_).subspan(101), true));

  EXPECT_EQ(opened.summary().fuel_l(), 0.667);
  for (const char* stored : {"added", "already_there"}) {
    const v1::StreamLogResponse ended = Must(client.Send(last));
    EXPECT_EQ(ended.summary().fuel_l(), 14.283);
    EXPECT_EQ(ended.summary().stored(), stored);
    EXPECT_NE(ended.resume_token(), "");
  }
}

TEST_F(TelemetryTest, EachChunkGetsTheSummarySoFarWithTheFuelExpected) {
  LogClient client = Connect();
  EXPECT_EQ(Must(client.Open(kTractor)).sequence(), 0);
  const auto first = Must(client.Send(Chunk(1, std::span(field_).first(101))));
  const auto last = Must(client.Send(Chunk(2, std::span(field_).subspan(101), true)));

  EXPECT_EQ(first.sequence(), 1);
  EXPECT_FALSE(first.finished());
  EXPECT_EQ(first.summary().working_distance_m(), 200);
  EXPECT_EQ(first.summary().fuel_l(), 0.667);
  EXPECT_TRUE(last.finished());
  const v1::JobSummary& job = last.summary();
  EXPECT_EQ(job.fuel_l(), 14.283);
  EXPECT_EQ(job.co2_kg(), 38.279);
  EXPECT_EQ(job.fuel_l_per_ha(), 11.903);
  EXPECT_EQ(job.manual().turning_time_s(), 285);
  EXPECT_EQ(job.alert(), "");

  grpc::ClientContext context;
  v1::PredictFuelResponse predicted;
  const auto request = Parse<v1::PredictFuelRequest>(
      "rows { rated_power_kw: 140 total_time_s: 2285 working_time_s: 2000 engine_load_pct: 70 }");
  ASSERT_TRUE(Predictions(channel_).PredictFuel(&context, request, &predicted).ok());
  const v1::Estimate& liters = predicted.results(0).fuel_l();
  EXPECT_NEAR(job.expected_fuel_l().value(), liters.value(), 0.001);
  EXPECT_NEAR(job.expected_fuel_l().high(), liters.high(), 0.001);
  EXPECT_NEAR(job.alert_above_l(), liters.high() * liters.high() / liters.value(), 0.2);
}

TEST_F(TelemetryTest, WithoutTheRatedPowerNothingIsExpectedAndAnUnknownOperationIsAnyOne) {
  const v1::JobSummary unrated = Must(Connect().Run("", field_));
  const v1::JobSummary harvest =
      Must(Connect().Run("rated_power_kw: 140 operation: 'harvesting'", field_));

  EXPECT_FALSE(unrated.has_expected_fuel_l() || unrated.has_alert_above_l());
  EXPECT_THAT(
      unrated.warnings(),
      Contains(Property(&v1::Problem::message, HasSubstr("unknown: rated_power_kw is missing"))));
  EXPECT_GT(harvest.expected_fuel_l().value(), 10);
  EXPECT_THAT(harvest.warnings(), Warning("outside_training_range"));
}

TEST_F(TelemetryTest, AnyChunksResendsAndReconnectsOnEitherReplicaGiveTheSameSummary) {
  const std::unique_ptr<Server> other = Start();
  const std::array channels = {channel_, To(*other)};
  for (uint64_t seed = 1; seed <= 10; ++seed) {
    Random random(seed);
    Samples samples = seed % 2 == 0 ? field_ : Without(field_, &logs::Sample::working);
    for (size_t i = 1; i < samples.size(); ++i) {
      Shift(samples[i], random.Chance(0.01) ? 900 : 0.1 * Noise(random), 0);
      if (random.Chance(0.05)) std::swap(samples[i], samples[i - 1]);
    }
    std::vector<v1::StreamLogRequest> chunks;
    for (std::span<const logs::Sample> rest = samples; !rest.empty();) {
      const size_t size = std::min(rest.size(), random.Below(200));
      chunks.push_back(Chunk(chunks.size() + 1, rest.first(size), size == rest.size()));
      rest = rest.subspan(size);
    }

    std::optional<LogClient> client(std::in_place, channel_);
    v1::StreamLogResponse reply = Must(client->Open(kTractor));
    while (!reply.finished()) {
      if (random.Chance(0.3)) {
        if (random.Chance(0.5)) client->Write(chunks[reply.sequence()]);  // whose reply is lost
        client.emplace(channels[random.Below(2)]);
        reply = Must(client->Open("", reply.resume_token()));
      }
      const bool resends = reply.sequence() > 0 && random.Chance(0.2);
      reply =
          Must(client->Send(chunks[resends ? random.Below(reply.sequence()) : reply.sequence()]));
      ASSERT_EQ(reply.repeated(), resends);
    }

    EXPECT_THAT(reply.summary(), IsSummary(Must(Connect().Run(kTractor, samples)))) << seed;
  }
}

TEST_F(TelemetryTest, BadRequestsNameTheirCause) {
  const auto after_opening = [&](const v1::StreamLogRequest& request) {
    LogClient client = Connect();
    Must(client.Open(kTractor));
    return client.Send(request);
  };
  const auto parsed = Parse<v1::StreamLogRequest>;

  EXPECT_THAT(Connect().Send(Chunk(1, field_)), IsRefused("open is missing"));
  EXPECT_THAT(after_opening(Chunk(2, field_)), StatusIs(StatusCode::kFailedPrecondition, _));
  EXPECT_THAT(after_opening(Chunk(0, field_)), IsRefused("sequence is missing"));
  EXPECT_THAT(after_opening(parsed("sequence: 1 samples {}")),
              IsRefused("samples[0].time is missing"));
  EXPECT_THAT(after_opening(parsed("sequence: 1 samples { time { seconds: 1714550400000 } }")),
              IsRefused("milliseconds?"));
  EXPECT_THAT(after_opening(Chunk(1, Samples(kMaxChunkSamples + 1))),
              IsRefused("over 20000 samples"));
  EXPECT_THAT(Connect().Open("rated_power_kw: 140000"), IsRefused("Is it in watts?"));
  EXPECT_THAT(Connect().Open("width_m: nan"), IsRefused("width_m is NaN"));
  EXPECT_THAT(Connect().Open("alert_level_pct: 0.99"), IsRefused("expected 50 to 99.999"));
  EXPECT_THAT(Connect().Open("corrections { key: 'gaps' value: 1 }"),
              IsRefused("Did you mean gap?"));
  EXPECT_THAT(Connect().Open(kToFleet + "no_cleaning: true"), IsRefused("no_cleaning is not for"));
  EXPECT_THAT(Connect().Open("model: 'traction'"), IsRefused("predicts traction"));
  EXPECT_THAT(Connect().Open("model: 'nope'"), StatusIs(StatusCode::kNotFound, _));
  EXPECT_THAT(Connect().Open("dataset: 'fleet' job_id: 'a'"), IsRefused("machine_id is missing"));
}

TEST_F(TelemetryTest, ATokenMustBeWholeItsOwnJobsAndNameOnlyWhatAnOpeningCould) {
  const std::string token = Must(Connect().Open(kTractor)).resume_token();
  const auto forged = [](const logs::JobFacts& facts, const logs::JobTerms& terms) {
    return logs::JobStream(facts, terms).Token();
  };

  EXPECT_THAT(Connect().Open(kTractor, token), IsOk());
  EXPECT_THAT(Connect().Open("", token.substr(1)), IsRefused("not a token"));
  EXPECT_THAT(Connect().Open("machine_id: 't8'", token), IsRefused("another job's?"));
  EXPECT_THAT(Connect().Open("dataset: 'fleet'", token), IsRefused("dataset is not what"));
  EXPECT_THAT(Connect().Open("", forged({"m", "j"}, {"fuel", 1, "../x", 99})), IsRefused("names"));
  EXPECT_THAT(Connect().Open("", forged({"\xff", "j"}, {"fuel", 1, "", 99})), IsRefused("names"));
  EXPECT_THAT(Connect().Open("", forged({}, {"traction", 1, "", 99})),
              IsRefused("predicts traction"));
}

TEST_F(TelemetryTest, AJobWhoseModelIsGoneGoesOnWithAWarning) {
  LogClient client = Connect();
  Must(client.Open("", logs::JobStream({.rated_power_kw = 140}, {"deleted", 3, "", 99}).Token()));
  const v1::JobSummary job = Must(client.Send(Chunk(1, field_, true))).summary();

  EXPECT_EQ(job.model().name(), "fuel");
  EXPECT_THAT(job.warnings(), Warning("model_changed"));
}

TEST_F(TelemetryTest, AFinishedJobIsStoredOnceHoweverOftenItComes) {
  LogClient client = Connect();
  const std::string before_end = Must(client.Open(kToFleet)).resume_token();
  const v1::StreamLogRequest last = Chunk(1, field_, true);
  EXPECT_EQ(Must(client.Send(last)).summary().stored(), "added");
  EXPECT_EQ(Must(client.Send(last)).summary().stored(), "already_there");
  Must(client.Open("", before_end));
  EXPECT_EQ(Must(client.Send(last)).summary().stored(), "already_there");
  EXPECT_EQ(Must(client.Run(kToFleet + "model: 'fuel-asabe'", field_)).stored(), "already_there");

  EXPECT_EQ(Rows(), 1);
  EXPECT_EQ(Metric(R"(furrow_log_jobs_total{stored="added"})"), 1);
  EXPECT_THAT(client.Run(kToFleet, Machine().Field(19).Log()),
              StatusIs(StatusCode::kAlreadyExists, HasSubstr("with other values")));
  EXPECT_THAT(Connect().Open("machine_id: 'a' job_id: 'b' dataset: 'fleet'"),
              IsRefused("rated_power_kw is missing"));
}

TEST_F(TelemetryTest, JobsThatShareAnIdAreToldApartByTheirTimeOrContent) {
  for (const int64_t start_ms : {kMorningMs, kMorningMs + 86'400'000, int64_t{0}, int64_t{0}}) {
    Must(Connect().Run(kToFleet, Machine(1000, start_ms).Field(5).Log()));
  }

  EXPECT_EQ(Rows(), 3);
}

TEST_F(TelemetryTest, AJobWithAnAlertIsStoredAndOneWithAFaultIsNot) {
  const Samples thirsty = Machine().Thirst(8).Field(20).Log();
  Samples faulty = thirsty;
  for (logs::Sample& sample : faulty) sample.fuel_l_per_h /= 4;

  const v1::JobSummary fault = Must(Connect().Run(kToFleet, faulty));
  EXPECT_EQ(fault.sensor_fault(), "fuel_signals_disagree");
  EXPECT_EQ(fault.stored(), "left_out");
  EXPECT_EQ(fault.alert(), "");
  EXPECT_EQ(Rows(), 0);

  EXPECT_EQ(Must(Connect().Run(kToFleet, thirsty)).alert(), "fuel_high");
  EXPECT_EQ(Must(Connect().Run(kToFleet, thirsty)).stored(), "already_there");
  EXPECT_THAT(DatasetCsv(), HasSubstr(",fuel_high"));
  EXPECT_EQ(Metric(R"(furrow_fuel_alerts_total{alert="fuel_high"})"), 1);
  EXPECT_EQ(Metric(R"(furrow_log_sensor_faults_total{code="fuel_signals_disagree"})"), 1);
}

TEST_F(TelemetryTest, TheAlertLevelIsTheJobsOrElseTheReplicas) {
  const Samples frugal = Machine().Thirst(0.4).Field(20).Log();
  const std::unique_ptr<Server> strict = Start({.alert_level_pct = 80});

  EXPECT_EQ(Must(Connect().Run(kTractor, frugal)).alert(), "");
  EXPECT_EQ(Must(Connect().Run(Format("%s alert_level_pct: 80", kTractor), frugal)).alert(),
            "fuel_low");
  EXPECT_EQ(Must(LogClient(To(*strict)).Run(kTractor, frugal)).alert(), "fuel_low");
}

TEST_F(TelemetryTest, AnIdleStreamIsClosedAndItsJobResumes) {
  const std::unique_ptr<Server> impatient = Start({.idle_seconds = 1});
  LogClient client(To(*impatient));
  const std::string token = Must(client.Open(kTractor)).resume_token();

  EXPECT_THAT(client.Read(), StatusIs(StatusCode::kCancelled, _));
  EXPECT_THAT(Connect().Open("", token), IsOk());
}

TEST_F(TelemetryTest, ACallerThatDoesNotReadIsHeldBackAndThenCutOff) {
  // Each reply has a token of 8 KB or more, so these would come to 400 MB.
  constexpr uint64_t kChunks = 50'000;
  const std::unique_ptr<Server> impatient = Start({.idle_seconds = 1});
  LogClient client(To(*impatient));
  Must(client.Open(kTractor));
  logs::Sample sample = field_[0];
  for (uint64_t sequence = 1; sequence <= kChunks; ++sequence) {
    sample.time_ms += 1000;
    if (!client.Write(Chunk(sequence, std::span(&sample, 1)))) break;
  }
  const auto metric = [&](const char* name) { return MetricIn(impatient->Scrape(), name); };
  Await("the stream to close", [&] { return metric("furrow_log_streams") == 0; });

  EXPECT_LT(metric("furrow_log_samples_total"), kChunks / 10);
}

TEST_F(TelemetryTest, AnUploadGivesWhatAStreamDoesAndItsTrack) {
  const std::string header =
      "dataset: 'fleet' geojson: true read { set: ['machine_id=t7', 'rated_power_kw=140'] }";
  const auto [replies, status] = Upload(header, LogCsv(field_));

  ASSERT_TRUE(status.ok()) << status.error_message();
  ASSERT_EQ(replies.size(), 2);
  EXPECT_EQ(replies[0].summary().job_id(), "north");
  EXPECT_NEAR(replies[0].summary().working_distance_m(), 4000, 1);
  EXPECT_EQ(replies[0].summary().fuel_l(), 14.283);
  EXPECT_EQ(replies[0].summary().stored(), "added");
  EXPECT_THAT(replies[1].geojson(), HasSubstr(R"("state":"turning")"));
  EXPECT_EQ(Upload(header, LogCsv(std::span(field_).first(900))).second.error_code(),
            grpc::ALREADY_EXISTS);
  EXPECT_EQ(Upload("", "a,b\n1,2\n").second.error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(Rows(), 1);
}

}  // namespace
}  // namespace furrow
