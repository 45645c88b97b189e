#include <csignal>

#include "absl/strings/str_split.h"
#include "engine/data/text.h"
#include "server/logging/call_ids.h"
#include "tests/support/program/credentials.h"
#include "tests/support/program/replica.h"
#include "tests/support/telemetry/log_client.h"
#include "tests/support/traffic/raw_call.h"
#include "tests/support/traffic/secure_channel.h"
#include "text.h"

namespace furrow {
namespace {

using testing::HasSubstr;
using testing::Not;

// The example of W3C Trace Context.
constexpr char kTraceparent[] = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
constexpr char kTraceId[] = "4bf92f3577b34da6a3ce929d0e0e4736";
constexpr char kPredictFuel[] = "furrow.v1.PredictionService.PredictFuel";

class LogTest : public testing::Test {
 protected:
  std::vector<std::string> Flags() const {
    std::vector<std::string> flags = credentials_.ServeFlags();
    flags.insert(flags.end(), {"--log-level", "debug", "--drain-seconds", "0"});
    return flags;
  }

  std::shared_ptr<grpc::Channel> As(const std::string& secret) const {
    return SecureChannel({replica_.address()}, credentials_.ca(), secret);
  }

  std::string WholeLog() {
    replica_.process().Signal(SIGTERM);
    return replica_.process().Wait().err;
  }

  StorePlace place_{"sqlite"};
  Credentials credentials_;
  std::string secret_ = credentials_.NewToken("erp", "admin", "hillfarm");
  Replica replica_{place_.location(), Flags(), credentials_.Client(secret_)};
};

TEST_F(LogTest, EveryLineIsJsonAndACallsLineHasItsIds) {
  const std::string job = "rows { rated_power_kw: 99 total_time_s: 3600 }";
  const RawReply reply = CallRaw(As(secret_), kPredictFuel, job,
                                 {{"traceparent", kTraceparent}, {"x-request-id", "r-1"}});
  const RawReply odd =
      CallRaw(As(secret_), kPredictFuel, job, {{"x-request-id", R"(","level":"x)"}});

  std::map<std::string, Json> by_id;
  for (const std::string& text :
       std::vector<std::string>(absl::StrSplit(WholeLog(), '\n', absl::SkipEmpty()))) {
    const Json line = ParseJson(text);
    EXPECT_THAT(TextAt(line, "time"), testing::EndsWith("Z")) << text;
    by_id[TextAt(line, "request_id")] = line;
  }
  EXPECT_EQ(reply.request_id, "r-1");
  EXPECT_EQ(TextAt(by_id["r-1"], "trace_id"), kTraceId);
  EXPECT_EQ(TextAt(by_id["r-1"], "token_name"), "erp");
  EXPECT_THAT(odd.request_id, testing::MatchesRegex("[0-9a-f]{16}"));
  EXPECT_EQ(TextAt(by_id[odd.request_id], "code"), "OK");
}

TEST_F(LogTest, NoSecretOrPositionReachesTheLogAndNoIdTheMetrics) {
  const std::string digits = secret_.substr(secret_.size() - 32);
  Samples samples = Machine().Field(3).Log();
  const std::string latitude = Format("%.4f", samples[0].latitude).substr(0, 6);
  const std::string opening =
      "machine_id: 'red-1' job_id: 'hill-2' dataset: 'hillfarm.fleet' rated_power_kw: 99";
  Must(LogClient(As(secret_)).Run(opening, samples));
  const RawReply refused =
      CallRaw(As(secret_), "furrow.v1.PredictionService.PredictSoilTemperature",
              "rows { latitude: 98.7654 }");
  ASSERT_THAT(refused.status, IsRefused("98.7654"));
  ASSERT_FALSE(CallRaw(As(secret_ + "0"), kPredictFuel, "").status.ok());

  const std::string metrics = replica_.Metrics();
  const std::string log = WholeLog();

  EXPECT_THAT(log, HasSubstr("StreamLog"));
  for (const std::string& text : {digits, latitude, std::string("98.7654")}) {
    EXPECT_THAT(log, Not(HasSubstr(text)));
  }
  for (const char* id : {"hillfarm", "red-1", "hill-2", "\"erp"})
    EXPECT_THAT(metrics, Not(HasSubstr(id)));
}

TEST(TraceTest, TakesOnlyAWellFormedHeader) {
  const std::string good = kTraceparent;
  const auto with = [&](size_t at, const std::string& text) {
    return std::string(good).replace(at, text.size(), text);
  };

  EXPECT_TRUE(TraceOf(good).sampled);
  EXPECT_FALSE(TraceOf(with(54, "0")).sampled);
  EXPECT_EQ(TraceOf(with(0, "01") + "-more").id, kTraceId);
  for (const std::string& bad :
       {good.substr(1), good + "-more", with(0, "ff"), with(3, "\""), with(4, "B"),
        with(3, std::string(32, '0')), with(36, std::string(16, '0'))}) {
    EXPECT_EQ(TraceOf(bad).id, "") << bad;
  }
}

}  // namespace
}  // namespace furrow
