#include <grpcpp/support/sync_stream.h>

#include <deque>
#include <latch>

#include "grpc/health/v1/health.grpc.pb.h"
#include "server/threads/cores.h"
#include "service_fixture.h"
#include "tests/support/await.h"
#include "tests/support/telemetry/log_client.h"
#include "tests/support/traffic/requests.h"

namespace furrow {
namespace {

using absl::StatusCode;
using testing::_;
using testing::HasSubstr;

class GateTest : public ServiceTest {
 protected:
  Method Named(const std::string& name) {
    return *std::ranges::find(server_->gate().methods(), name,
                              [](const Method& one) { return one.descriptor->name(); });
  }

  absl::Status Serve(const Method& method, const Envelope& envelope = {},
                     const std::string& request = "") {
    furrow::Call call{envelope};
    return server_->gate().Serve(method, call, request).status();
  }

  double Total(const std::string& metric, const std::string& labels) const {
    return MetricIn(server_->Scrape(), metric + "{" + labels + "}");
  }
};

TEST_F(GateTest, DeniesAnRpcWithNoRule) {
  Method method = Named("ListModels");
  ASSERT_THAT(Serve(method), IsOk());

  method.scopes = Method().scopes;
  EXPECT_THAT(Serve(method), StatusIs(StatusCode::kPermissionDenied, _));
}

TEST_F(GateTest, LongPredictionsLeaveTheSocketsToOtherThreadsAndHearTheirCallersGo) {
  const auto long_calls = static_cast<ptrdiff_t>(UsableCores());
  std::latch entered(long_calls);
  std::latch ended(long_calls);
  // The gRPC adapter holds the gate's own methods.
  auto& fuel = const_cast<Method&>(*std::ranges::find(
      server_->gate().methods(), Named("PredictFuel").descriptor, &Method::descriptor));
  fuel.handler = [&](furrow::Call& call, auto&& /*request*/) {
    entered.count_down();
    while (call.CheckWanted().ok()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    ended.count_down();
    return std::string();
  };
  std::vector<grpc::ClientContext> contexts(long_calls);
  std::vector<std::jthread> callers;
  callers.reserve(long_calls);
  for (grpc::ClientContext& context : contexts) {
    callers.emplace_back([&] {
      v1::PredictFuelResponse reply;
      EXPECT_FALSE(Predictions(channel_).PredictFuel(&context, FuelRequest(100), &reply).ok());
    });
  }
  entered.wait();

  EXPECT_THAT(Call(&Predictions::PredictTraction, "rows { draft_kn: 10 speed_km_per_h: 6 }"),
              IsOk());
  for (grpc::ClientContext& context : contexts) context.TryCancel();
  ended.wait();
  server_.reset();
}

TEST(CallCostTest, ACallIsBriefOnlyByRecentCallsAndUpToASize) {
  using std::chrono::microseconds;
  CallCost cost;
  EXPECT_FALSE(cost.IsBrief(2000));

  cost.Record(10'000, microseconds(100));
  EXPECT_TRUE(cost.IsBrief(20'000));
  EXPECT_FALSE(cost.IsBrief(30'000));

  cost.Record(10'000, microseconds(10'000));
  for (int call = 0; call < 20; ++call) cost.Record(10'000, microseconds(1));
  EXPECT_FALSE(cost.IsBrief(10'000));
  for (int call = 0; call < 100; ++call) cost.Record(10'000, microseconds(1));
  EXPECT_TRUE(cost.IsBrief(CallCost::kMostBriefBytes));
  EXPECT_FALSE(cost.IsBrief(CallCost::kMostBriefBytes + 1));
}

TEST_F(GateTest, ACallThatProvesLongLeavesTheReadingThreadAndIsAnsweredOnce) {
  auto& fuel = const_cast<Method&>(*std::ranges::find(
      server_->gate().methods(), Named("PredictFuel").descriptor, &Method::descriptor));
  std::atomic<int> interrupted = 0;
  fuel.handler = [&](furrow::Call& call, auto&& /*request*/) -> absl::StatusOr<std::string> {
    // Cheap on the pool, so that the next call is taken for brief, and endless on the other thread.
    if (!call.leave_thread_by) return std::string();
    ++interrupted;
    while (true) RETURN_IF_ERROR(call.CheckWanted());
  };
  int calls = 0;
  Await("two interrupted calls", [&] {
    EXPECT_THAT(Call(&Predictions::PredictFuel, FuelRequest(100)), IsOk());
    ++calls;
    return interrupted >= 2;
  });

  EXPECT_EQ(Total("furrow_calls_total", R"(method="PredictFuel",model="none",version="none")"),
            calls);
  server_.reset();
}

TEST_F(GateTest, RefusesAPredictionPastTheLimitWhileHealthAndOtherCallsAnswer) {
  const auto most = static_cast<ptrdiff_t>(ServiceLimits().calls);
  std::latch entered(most);
  std::latch released(1);
  Method slow = Named("PredictFuel");
  slow.handler = [&](auto&&... /*arguments*/) {
    entered.count_down();
    released.wait();
    return std::string();
  };
  std::vector<std::jthread> callers(most);
  for (std::jthread& caller : callers)
    caller = std::jthread([&] { EXPECT_THAT(Serve(slow), IsOk()); });
  entered.wait();

  EXPECT_THAT(Call(&Predictions::PredictFuel, FuelRequest(1)),
              StatusIs(StatusCode::kResourceExhausted, HasSubstr("in flight")));
  EXPECT_THAT(Call(&grpc::health::v1::Health::Stub::Check, ""), IsOk());
  EXPECT_THAT(Call(&Models::ListModels, ""), IsOk());
  released.count_down();
  callers.clear();
  EXPECT_THAT(Call(&Predictions::PredictFuel, FuelRequest(1)), IsOk());
}

TEST_F(GateTest, ACallThatWaitsInItsTransportHoldsOnePlaceUntilItIsServedOrDropped) {
  Gate& gate = server_->gate();
  const Method fuel = Named("PredictFuel");
  std::vector<furrow::Call> waiting(ServiceLimits().calls);
  for (furrow::Call& call : waiting) {
    ASSERT_FALSE(gate.ServeAtOnce(fuel, call, kQuickRequestBytes + 1, ""));
  }

  EXPECT_THAT(Call(&Predictions::PredictFuel, FuelRequest(100)),
              StatusIs(StatusCode::kResourceExhausted, HasSubstr("in flight")));
  EXPECT_EQ(Total("furrow_errors_total",
                  R"(code="RESOURCE_EXHAUSTED",method="PredictFuel",model="none",version="none")"),
            1);
  EXPECT_THAT(gate.Serve(fuel, waiting[0], FuelRequest(1).SerializeAsString()), IsOk());
  EXPECT_THAT(Call(&Predictions::PredictFuel, FuelRequest(1)), IsOk());
  waiting.clear();
  EXPECT_EQ(MetricIn(server_->Scrape(), "furrow_calls_in_flight"), 0);
}

TEST_F(GateTest, RefusesLargeRepliesWhileTooManyAreUnread) {
  const v1::PredictFuelRequest large = FuelRequest(kMaxRows, /*rated_power_kw=*/900);
  grpc::ChannelArguments narrow;
  narrow.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  narrow.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 1024);
  const auto channel = grpc::CreateCustomChannel(server_->options().listen->ToString(),
                                                 grpc::InsecureChannelCredentials(), narrow);
  using Unread = grpc::ClientReader<v1::PredictFuelResponse>;
  std::deque<grpc::ClientContext> contexts;
  std::vector<std::unique_ptr<Unread>> unread;
  absl::Status status;
  while (status.ok() && unread.size() < 400) {
    for (int i = 0; i < 8; ++i) {
      unread.emplace_back(grpc::internal::ClientReaderFactory<v1::PredictFuelResponse>::Create(
          channel.get(),
          {"/furrow.v1.PredictionService/PredictFuel", grpc::internal::RpcMethod::SERVER_STREAMING},
          &contexts.emplace_back(), large));
      unread.back()->WaitForInitialMetadata();
    }
    status = Call(&Predictions::PredictFuel, large).status();
  }

  EXPECT_THAT(status, StatusIs(StatusCode::kResourceExhausted, HasSubstr("replies")));
  EXPECT_THAT(Call(&Predictions::PredictFuel, FuelRequest(1)), IsOk());
  for (grpc::ClientContext& context : contexts) context.TryCancel();
  Await("room for replies", [&] { return Call(&Predictions::PredictFuel, large).ok(); });
}

TEST_F(GateTest, ACallThatWaitsForItsModelHoldsNoPlaceAndNoTurn) {
  const Admission& admission = server_->gate().admission();
  const auto held = [&] {
    return admission.predictions.held() + admission.large_predictions.held();
  };
  std::vector<size_t> seen;
  Method method = Named("PredictFuel");
  method.handler = [&](furrow::Call& call, auto&& /*request*/) {
    seen.push_back(held());
    EXPECT_THAT(call.WhileLoadingModel([&] {
      seen.push_back(held());
      return absl::OkStatus();
    }),
                IsOk());
    seen.push_back(held());
    return std::string();
  };
  const std::string request = FuelRequest(1000).SerializeAsString();

  EXPECT_THAT(Serve(method, {}, request), IsOk());
  EXPECT_THAT(seen, testing::ElementsAre(1 + request.size(), 0, 1 + request.size()));
}

// Sends a log, and reads no reply until it is released.
class SlowReader final : public Channel {
 public:
  explicit SlowReader(bool stalls) : released(stalls ? 1 : 0) {}

  bool Read(std::string* message) override {
    v1::UploadLogRequest request;
    request.set_data(LogCsv(Machine().Field(2).Log()));
    request.mutable_header()->add_files()->set_size_bytes(request.data().size());
    request.mutable_header()->mutable_files(0)->set_name("north.csv");
    return !std::exchange(sent_, true) && request.SerializeToString(message);
  }
  bool Write(const std::string& /*message*/) override {
    if (!written.try_wait()) written.count_down();
    released.wait();
    return true;
  }
  bool IsBroken() const override { return false; }
  void Break(const absl::Status& /*reason*/) override {}

  std::latch written{1};
  std::latch released;

 private:
  bool sent_ = false;
};

TEST_F(GateTest, AnUploadWhoseCallerStopsReadingHoldsUpNoOther) {
  const auto upload = [&](SlowReader& channel) {
    furrow::Call call;
    EXPECT_THAT(server_->gate().ServeStream(Named("UploadLog"), call, channel), IsOk());
  };
  SlowReader stalled(/*stalls=*/true);
  SlowReader other(/*stalls=*/false);
  const std::jthread first([&] { upload(stalled); });
  stalled.written.wait();

  upload(other);
  stalled.released.count_down();
}

TEST_F(GateTest, BeginsNoWorkPastItsDeadline) {
  Method method = Named("PredictFuel");
  bool began = false;
  method.handler = [&](auto&&... /*arguments*/) {
    began = true;
    return std::string();
  };

  EXPECT_THAT(Serve(method, {.deadline = {}}), StatusIs(StatusCode::kDeadlineExceeded, _));
  EXPECT_FALSE(began);
}

TEST_F(GateTest, StopsInTheMiddleOfTheRowsOnceNobodyWaits) {
  const std::string request = SoilPropertiesRequest(kMaxRows).SerializeAsString();
  const auto looks_if_gone_after = [&](int patience, StatusCode code) {
    int looks = 0;
    EXPECT_EQ(Serve(Named("PredictSoilProperties"),
                    {.caller_has_gone = [&] { return ++looks > patience; }}, request)
                  .code(),
              code);
    return looks;
  };
  const int in_a_whole_call = looks_if_gone_after(kMaxRows, StatusCode::kOk);

  EXPECT_LT(looks_if_gone_after(3, StatusCode::kCancelled), in_a_whole_call / 2);
}

TEST_F(GateTest, CountsRowsOutsideTrainingOnceEach) {
  Must(Call(&Predictions::PredictFuel, FuelRequest(/*rows=*/3, /*rated_power_kw=*/900)));
  Must(Call(&Predictions::PredictFuel, FuelRequest(/*rows=*/5)));
  const std::string labels = R"(method="PredictFuel",model="fuel",version="2")";

  EXPECT_EQ(Total("furrow_rows_total", labels), 8);
  EXPECT_EQ(Total("furrow_rows_outside_training_total", labels), 3);
}

TEST_F(GateTest, ScoresEachSitesLatestReadingAgainstAnEstimateThatDidNotSeeIt) {
  const auto estimate_with = [&](double reading_c) {
    const auto reply =
        Must(Call(&Predictions::PredictSoilTemperature, SoilTemperatureRequest(1, reading_c)));
    return reply.results(0).days().rbegin()->soil_temp_10cm_c().value();
  };
  const double estimate = estimate_with(25);
  ASSERT_EQ(estimate_with(estimate), estimate);
  v1::PredictSoilTemperatureRequest broken_probe = SoilTemperatureRequest(1, /*reading_c=*/45);
  for (int day = 0; day < 29; ++day)
    broken_probe.mutable_rows(0)->mutable_days(day)->set_soil_temp_10cm_c(9);
  Must(Call(&Predictions::PredictSoilTemperature, broken_probe));
  const std::string labels =
      R"(method="PredictSoilTemperature",model="soil-temperature",target="soil_temp_10cm_c",version="2")";

  EXPECT_EQ(Total("furrow_truths_total", labels), 2);
  EXPECT_EQ(Total("furrow_truths_covered_total", labels), 1);
  EXPECT_NEAR(Total("furrow_soil_temperature_error_celsius_sum", labels), 25 - estimate, 1e-3);
}

TEST_F(GateTest, ScoresAFinishedJobsFuel) {
  const v1::JobSummary job =
      Must(LogClient(channel_).Run("rated_power_kw: 140", Machine().Thirst(5).Field(4).Log()));
  const std::string labels = R"(method="StreamLog",model="fuel",target="fuel_l",version="2")";

  EXPECT_EQ(Total("furrow_truths_total", labels), 1);
  EXPECT_EQ(Total("furrow_truths_covered_total", labels), 0);
  EXPECT_NEAR(Total("furrow_fuel_error_ratio_sum", labels),
              1 - job.expected_fuel_l().value() / job.fuel_l(), 1e-6);
}

}  // namespace
}  // namespace furrow
