#include <csignal>

#include "tests/support/program/replica.h"
#include "tests/support/telemetry/log_client.h"

namespace furrow {
namespace {

using testing::HasSubstr;

class ShutdownTest : public testing::Test {
 protected:
  // The host and port of its metrics.
  static std::string PortOf(const Replica& replica) {
    const std::string url = replica.metrics_url();
    return url.substr(strlen("http://"), url.rfind('/') - strlen("http://"));
  }

  StorePlace place_{"sqlite"};
};

TEST_F(ShutdownTest, GoesUnreadyServesOnAndThenEndsStreamsForAnotherReplica) {
  Replica replica(place_.location(), {"--drain-seconds", "3600"});
  const std::string port = PortOf(replica);
  const Samples samples = Machine().Field(2).Log();
  LogClient log(ChannelTo(replica.address()));
  Must(log.Open("rated_power_kw: 99"));
  EXPECT_EQ(RunFurrow({"health", "--metrics", port}).exit_code, 0);

  replica.process().Signal(SIGTERM);
  replica.process().AwaitLog("draining");
  EXPECT_THAT(RunFurrow({"health", "--metrics", port}).err, HasSubstr("not ready"));
  EXPECT_EQ(HttpGet(port + "/healthz"), "alive\n");
  EXPECT_THAT(replica.connection().GetModel("fuel"), IsOk());
  const std::string token = Must(log.Send(Chunk(1, samples))).resume_token();

  replica.process().Signal(SIGTERM);
  EXPECT_THAT(log.Read(), StatusIs(absl::StatusCode::kUnavailable, HasSubstr("resume")));
  EXPECT_EQ(replica.process().Wait().exit_code, 0);
  const Replica next(place_.location());
  EXPECT_EQ(Must(LogClient(ChannelTo(next.address())).Open("", token)).summary().records(),
            samples.size());
}

TEST_F(ShutdownTest, AnOldConnectionIsReplacedAndItsStreamGoesOn) {
  Replica replica(place_.location(), {"--max-connection-age-seconds", "1"});
  const auto channel = ChannelTo(replica.address());
  LogClient log(channel);
  Must(log.Open("rated_power_kw: 99"));

  Await("the service to send the client away",
        [&] { return channel->GetState(/*try_to_connect=*/false) == GRPC_CHANNEL_IDLE; });

  EXPECT_THAT(log.Send(Chunk(1, Machine().Field(2).Log())), IsOk());
  EXPECT_THAT(LogClient(channel).Open("rated_power_kw: 99"), IsOk());
}

}  // namespace
}  // namespace furrow
