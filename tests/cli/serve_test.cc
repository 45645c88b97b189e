#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <atomic>
#include <csignal>
#include <future>
#include <thread>

#include "absl/strings/str_split.h"
#include "furrow/v1/prediction_service.grpc.pb.h"
#include "tests/support/matchers.h"
#include "tests/support/program/program.h"

namespace furrow {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The program as operators run it, on ports of the system's choosing.
class ServeTest : public testing::Test {
 protected:
  ScratchFolder models_;
  std::string damaged_ = models_.Write("north/1.furrow", "FURROW\r\n");
  Program server_{
      {"serve", "--listen", "127.0.0.1:0", "--models", models_.path(), "--log-level", "debug"},
      {"FURROW_HTTP=127.0.0.1:0", "FURROW_METRICS=127.0.0.1:0", "FURROW_DRAIN_SECONDS=0"}};
  Outcome start_ = server_.AwaitOutput("speed_km_per_h=7.5");
  std::string address_ = WordAfter(start_.err, "gRPC on ");
  std::shared_ptr<grpc::Channel> channel_ =
      grpc::CreateChannel(address_, grpc::InsecureChannelCredentials());
};

TEST_F(ServeTest, ThePrintedCallWorksAndIsCounted) {
  const std::string call = start_.out.substr(start_.out.find("predict"));
  const Outcome run = RunFurrow(absl::StrSplit(call, absl::ByAnyChar(" '\\\n"), absl::SkipEmpty()));

  EXPECT_GT(std::stod(run.Column("fuel_l").at(0)), 100);
  EXPECT_THAT(HttpGet(WordAfter(start_.err, "metrics on ")),
              AllOf(HasSubstr(R"(furrow_calls_total{method="PredictColumns",model="fuel")"),
                    HasSubstr("furrow_model_versions{state=\"refused\"} 1\n")));
}

TEST_F(ServeTest, LogsADamagedFileByNameAndAnswersAsTheCliDoesAlone) {
  EXPECT_THAT(start_.err, HasSubstr("north/1.furrow) was refused: it is truncated"));
  for (const std::string task : {"traction", "fuel", "soil-temperature", "soil-properties"}) {
    const Outcome remote =
        RunFurrow({"predict", task, Example(task + ".csv"), "--server", address_});

    EXPECT_EQ(remote.exit_code, 0) << remote.err;
    EXPECT_EQ(remote.out, RunFurrow({"predict", task, Example(task + ".csv")}).out);
  }
}

TEST_F(ServeTest, ReflectionListsTheServices) {
  // A ServerReflectionRequest with list_services, field 7, set.
  const grpc::Slice question(std::string("\x3a\x00", 2));
  const grpc::ByteBuffer request(&question, 1);
  grpc::ByteBuffer reply;
  grpc::ClientContext context;
  std::promise<void> done;
  grpc::GenericStub(channel_).UnaryCall(
      &context, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", {}, &request,
      &reply, [&](const grpc::Status& /*status*/) { done.set_value(); });
  done.get_future().wait();
  grpc::Slice bytes;
  ASSERT_TRUE(reply.DumpToSingleSlice(&bytes).ok());

  EXPECT_THAT(std::string(bytes.begin(), bytes.end()),
              AllOf(HasSubstr("furrow.v1.PredictionService"), HasSubstr("furrow.v1.ModelService"),
                    HasSubstr("grpc.health.v1.Health")));
}

TEST_F(ServeTest, SigtermFinishesTheRunningCallsAndExitsZero) {
  v1::PredictSoilPropertiesRequest slow;
  for (int row = 0; row < 5000; ++row) slow.add_rows()->set_clay_pct(row % 60);
  std::atomic<int> answered = 0;
  const auto call_until_refused = [&] {
    grpc::Status status;
    for (int call = 0; call < 1000 && status.ok(); ++call) {
      grpc::ClientContext context;
      v1::PredictSoilPropertiesResponse reply;
      status =
          v1::PredictionService::NewStub(channel_)->PredictSoilProperties(&context, slow, &reply);
      if (status.ok()) ++answered;
    }
    return status;
  };
  std::future<grpc::Status> last = std::async(std::launch::async, call_until_refused);
  while (answered == 0 &&
         last.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(20));  // into the next call
  server_.Signal(SIGTERM);

  const Outcome end = server_.Wait();
  EXPECT_EQ(end.exit_code, 0);
  EXPECT_FALSE(last.get().ok());
  // Every call that a handler finished has reached the client.
  const std::vector<std::string> parts = absl::StrSplit(end.err, "PredictSoilProperties OK");
  EXPECT_EQ(answered, parts.size() - 1);
}

TEST_F(ServeTest, ASecondServerOnThePortFails) {
  const Outcome second = RunFurrow({"serve", "--listen", address_, "--metrics", "off"});

  EXPECT_EQ(second.exit_code, 1);
  EXPECT_THAT(second.err, HasSubstr("port in use"));
}

}  // namespace
}  // namespace furrow
