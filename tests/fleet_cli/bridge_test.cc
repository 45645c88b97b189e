#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "clients/cli/bridge/kafka_settings.h"
#include "clients/cli/bridge/mqtt_settings.h"
#include "clients/cli/remote/fleet_connection.h"
#include "fleet_runs.h"
#include "server/fleet/tables/fleets.h"
#include "tests/support/brokers/brokers.h"
#include "tests/support/program/credentials.h"

namespace furrow {
namespace {

// Each of another machine, named PREFIX0 and so on.
std::vector<std::string> Pings(const std::string& prefix, int count,
                               int64_t time_s = kMorningMs / 1000) {
  std::vector<std::string> messages;
  messages.reserve(count);
  for (int index = 0; index < count; ++index) {
    messages.push_back(
        Format(R"({"machine_id":"%s%d","time":%d,"rpm":900})", prefix, index, time_s));
  }
  return messages;
}

// A service that only stores, so that the fleet's backlog counts what has come.
class BridgeFixture : public testing::Test {
 protected:
  void StartService() {
    replica_.emplace(store_,
                     std::vector<std::string>{"--listen", port_.address(), "--workers", "0"});
  }

  void AwaitSamples(uint64_t count) const {
    Await("the samples", [&] {
      return FetchFleet(replica_->connection(), "farm").value_or(v1::Fleet()).pending_samples() >=
             count;
    });
  }

  std::vector<std::string> MachinesFound() const {
    const FleetRuns local{"--store", store_};
    local({"jobs", "farm", "--wait"});
    return local({"machines", "farm"}).Column("machine_id");
  }

  void SetUp() override { StartService(); }

  ScratchFolder folder_;
  std::string store_ = folder_.path() / "store.db";
  std::string aside_ = folder_.path() / "aside.jsonl";
  ReservedPort port_;
  std::optional<Replica> replica_;
};

class BridgeTest : public BridgeFixture, public testing::WithParamInterface<const char*> {
 protected:
  std::unique_ptr<BridgeProcess> Bridge(const std::vector<std::string>& flags = {}) const {
    return std::make_unique<BridgeProcess>("farm", port_.address(), broker_->Flags(), flags);
  }

  std::unique_ptr<TestBroker> broker_ = TestBroker::Start(GetParam());
};

TEST_P(BridgeTest, StoresWhatItCanReadAndSetsTheRestAside) {
  const auto bridge = Bridge({"--set-aside", aside_});
  bridge->AwaitSubscription();
  // More than a reply lists, and then a good one that shares their batch.
  std::vector<std::string> messages = Pings("future", 150, /*time_s=*/9'000'000'000);
  messages.insert(
      messages.end(),
      {Pings("json", 1)[0], "{broken", std::string("\xff\x00\x01", 3), "",
       Parse<v1::Sample>("machine_id: 'proto' time { seconds: 1714550400 } tank_level_pct: 5")
           .SerializeAsString(),
       Parse<v1::IngestSamplesRequest>(
           "samples { machine_id: 'batch' time { seconds: 1714550400 } }")
           .SerializeAsString(),
       Parse<v1::Sample>("machine_id: 'timeless' latitude: 52").SerializeAsString(),
       "machine_id,time,rpm\ncsv,1714550400,900",
       R"([{"machine_id":"half","time":1714550400,"rpm":1},{"time":1714550400,"rpm":1}])"});

  broker_->Publish(messages);
  Await("every message", [&] {
    return bridge->Messages("stored") + bridge->Messages("set_aside") == std::ssize(messages);
  });

  EXPECT_EQ(bridge->Messages("set_aside"), 154);
  EXPECT_EQ(bridge->Metric("furrow_bridge_samples_total"), 5);
  EXPECT_THAT(
      LinesOf(Contents(aside_)),
      AllOf(testing::SizeIs(154), Contains(HasSubstr("over a day ahead")).Times(150),
            Contains(HasSubstr("time is missing")), Contains(HasSubstr(R"("payload":"{broken")")),
            Contains(HasSubstr(R"("payload_base64":"/wAB")"))));
  EXPECT_THAT(MachinesFound(), ElementsAre("batch", "csv", "half", "json0", "proto"));
  bridge->Signal(SIGTERM);
  const Outcome end = bridge->Wait();
  EXPECT_EQ(end.exit_code, 0);
  EXPECT_THAT(end.err, HasSubstr("5 stored, 154 set aside"));
}

TEST_P(BridgeTest, AcknowledgesOnlyWhatIsStored) {
  auto bridge = Bridge();
  bridge->AwaitSubscription();
  broker_->Publish(Pings("early", 10));
  Await("the first messages", [&] { return bridge->Messages("stored") == 10; });
  replica_.reset();
  broker_->Publish(Pings("late", 10));
  bridge->AwaitGauge("furrow_bridge_service_up", 0);

  // This flushes whatever the bridge takes for acknowledged.
  bridge->Signal(SIGTERM);
  EXPECT_EQ(bridge->Wait().exit_code, 0);
  StartService();
  bridge = Bridge();

  Await("the late messages", [&] { return bridge->Messages("stored") >= 10; });
  EXPECT_THAT(MachinesFound(), testing::SizeIs(20));
  EXPECT_EQ(bridge->Messages("stored"), 10);
}

TEST_P(BridgeTest, AGroupSharesTheMessages) {
  const auto one = Bridge({"--group", "g", "--client-id", "one"});
  const auto two = Bridge({"--group", "g", "--client-id", "two"});
  for (const auto* bridge : {one.get(), two.get()}) {
    bridge->AwaitLog(GetParam() == std::string("kafka") ? "subscribed to 1 " : "subscribed to");
  }

  broker_->Publish(Pings("m", 100));
  Await("every message", [&] { return one->Messages("stored") + two->Messages("stored") >= 100; });

  EXPECT_EQ(one->Messages("stored"), 50);
  EXPECT_EQ(two->Messages("stored"), 50);
}

TEST_P(BridgeTest, GoesOnAfterItsBrokerRestarts) {
  const auto bridge = Bridge();
  bridge->AwaitGauge("furrow_bridge_subscribed", 1);

  broker_->Stop();
  bridge->AwaitGauge("furrow_bridge_subscribed", 0);
  broker_->Resume();
  bridge->AwaitGauge("furrow_bridge_subscribed", 1);
  broker_->Publish(Pings("m", 1));

  AwaitSamples(1);
}

// Of a day of simulated work, whose messages come while everything that carries them is killed.
class CrashTest : public testing::TestWithParam<const char*> {
 protected:
  static constexpr size_t kParts = 6;

  CrashTest() {
    for (const logs::Sample& sample : TwoFields().Log()) {
      for (const char* machine : {"red", "green", "blue"})
        messages_.push_back(SampleJson(machine, sample));
    }
  }

  void StartReplica() {
    replica_.emplace(store_.location(),
                     std::vector<std::string>{"--listen", port_.address(), "--workers", "0"});
  }
  void StartWorker() {
    worker_.emplace(store_.location(), std::vector<std::string>{"--lease-seconds", "2"});
  }
  void StartBridge() { bridge_.emplace("farm", port_.address(), broker_->Flags()); }

  std::span<const std::string> Part(size_t index) const {
    const size_t first = index * messages_.size() / kParts;
    return std::span(messages_).subspan(first, (index + 1) * messages_.size() / kParts - first);
  }

  // Returns with a part on its way, and the bridge at work.
  void Flow(size_t index) {
    const int64_t before = bridge_->Messages("stored");
    const std::span<const std::string> part = Part(index);
    broker_->Publish(part.first(10));
    Await("the bridge to store", [&] { return bridge_->Messages("stored") > before; });
    broker_->Publish(part.subspan(10));
  }

  // Returns once the bridge has taken messages that it cannot store.
  void AwaitMessagesInHand(size_t index) {
    broker_->Publish(Part(index));
    bridge_->AwaitGauge("furrow_bridge_service_up", 0);
  }

  // Repeats give it work until it is caught with the fleet's lease.
  void StopWorkerInARound(size_t index) {
    const std::unique_ptr<Store> store = store_.Open();
    Await("a round", [&] {
      broker_->Publish(Part(index).first(3));
      worker_->process().Signal(SIGSTOP);
      if (!Must(tables::GetFleet(store->database, "farm")).lease.empty()) return true;
      worker_->process().Signal(SIGCONT);
      return false;
    });
  }

  // Each partition keeps its order, so the last message of each shows that the rest have come.
  void AwaitTheEnd(const FleetRuns& fleet) {
    broker_->Publish(Pings("end", 2));
    Await("the last messages", [&] {
      const std::string machines = fleet.Try({"machines", "farm"}).out;
      return machines.find("end0") != std::string::npos &&
             machines.find("end1") != std::string::npos;
    });
    messages_.insert(messages_.end(), {Pings("end", 2)[0], Pings("end", 2)[1]});
  }

  static std::multiset<std::string> RowsOf(const Outcome& outcome,
                                           const std::vector<std::string>& columns) {
    std::vector<std::string> rows(outcome.Column(columns[0]).size());
    for (const std::string& column : columns) {
      const std::vector<std::string> cells = outcome.Column(column);
      for (size_t row = 0; row < rows.size(); ++row) rows[row] += cells[row] + " ";
    }
    return {rows.begin(), rows.end()};
  }

  std::vector<std::string> messages_;
  StorePlace store_{"postgres"};
  ReservedPort port_;
  std::unique_ptr<TestBroker> broker_ = TestBroker::Start(GetParam());
  std::optional<Replica> replica_;
  std::optional<Replica> worker_;
  std::optional<BridgeProcess> bridge_;
};

// A process that is reset, or has another started in its place, gets SIGKILL.
TEST_P(CrashTest, LosesNoSampleAndDoublesNoJobOrEvent) {
  StartReplica();
  StartWorker();
  StartBridge();
  bridge_->AwaitSubscription();
  Flow(0);
  replica_.reset();
  AwaitMessagesInHand(1);
  StartBridge();
  StartReplica();
  Flow(2);
  StopWorkerInARound(2);
  StartWorker();
  Flow(3);
  store_.postgres().Crash();
  AwaitMessagesInHand(4);
  store_.postgres().Start();
  Flow(5);
  const FleetRuns fleet{"--server", port_.address()};
  AwaitTheEnd(fleet);

  const Outcome jobs = fleet({"jobs", "farm", "--wait"});
  const Outcome events = fleet({"events", "farm"});

  const ScratchFolder folder;
  const FleetRuns calm{"--store", folder.path() / "store.db"};
  calm({"ingest", "farm", folder.Write("all.jsonl", absl::StrJoin(messages_, "\n"))});
  const std::vector<std::string> figures = {
      "machine_id", "kind", "start_time", "end_time", "samples", "traveled_distance_m", "fuel_l"};
  EXPECT_THAT(jobs.Column("kind"), Contains("field").Times(6));
  EXPECT_EQ(RowsOf(jobs, figures), RowsOf(calm({"jobs", "farm", "--wait"}), figures));
  const std::multiset<std::string> told = RowsOf(events, {"type", "job_id", "revision"});
  EXPECT_EQ(std::ranges::adjacent_find(told), told.end()) << events.out;
  for (const std::string& id : jobs.Column("id")) {
    EXPECT_THAT(told, Contains(testing::StartsWith("job_finished " + id + " ")).Times(1));
  }
}

INSTANTIATE_TEST_SUITE_P(Brokers, BridgeTest, testing::Values("mqtt", "kafka"), StoreKind);
INSTANTIATE_TEST_SUITE_P(Brokers, CrashTest, testing::Values("mqtt", "kafka"), StoreKind);

using MqttTest = BridgeFixture;

TEST_F(MqttTest, TakesTheMachineFromTheTopic) {
  const Mosquitto broker;
  const BridgeProcess bridge(
      "farm", port_.address(), broker.Flags(),
      {"--topic", "farm/#", "--topic", "owntracks/#", "--machine-from", "topic:2", "--mqtt-311"});
  bridge.AwaitSubscription();

  broker.PublishOn("farm/red/gps", {{R"({"time":1714550400,"lat":52,"lon":8})"}});
  broker.PublishOn("owntracks/ann/phone",
                   {{R"({"_type":"location","tid":"ph","tst":1714550400,"lat":52,"lon":8})"}});
  AwaitSamples(2);

  EXPECT_THAT(MachinesFound(), ElementsAre("owntracks/ann/phone", "red"));
}

TEST_F(MqttTest, ASetAsideFileThatCannotBeWrittenBlocksNothing) {
  Mosquitto broker;
  const BridgeProcess bridge("farm", port_.address(), broker.Flags(), {},
                             {"HOME=" + folder_.Write("file", "")});
  bridge.AwaitSubscription();

  broker.Publish(std::vector<std::string>{"{broken", Pings("m", 1)[0]});
  AwaitSamples(1);

  EXPECT_THAT(bridge.AwaitLog("are dropped").err, HasSubstr("farm.set-aside.jsonl"));
}

class BrokerAccessTest : public BridgeFixture {
 protected:
  static constexpr char kPassword[] = "s3cret word";

  std::string Listener() {
    const std::string passwords = folder_.Write("passwords", "");
    EXPECT_EQ(Tool({"mosquitto_passwd", "-b", passwords, "ann", kPassword}).Wait().exit_code, 0);
    return Format("cafile %s\ncertfile %s\nkeyfile %s\nrequire_certificate true\npassword_file %s",
                  keys_.ca(), keys_.Path("server.crt"), keys_.Path("server.key"), passwords);
  }

  std::vector<std::string> TlsFlags(const std::string& ca) const {
    return {"--mqtt",        "mqtts://" + broker_.second_address(),
            "--topic",       kSampleTopic,
            "--broker-ca",   ca,
            "--broker-cert", keys_.Path("client.crt"),
            "--broker-key",  keys_.Path("client.key"),
            "--broker-user", "ann"};
  }

  std::string Refusal(const std::vector<std::string>& flags,
                      const std::string& password = kPassword) const {
    const Outcome outcome =
        BridgeProcess("farm", port_.address(), flags, {}, {"FURROW_BROKER_PASSWORD=" + password})
            .Wait();
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err, Not(HasSubstr("s3cret")));
    return outcome.err;
  }

  Credentials keys_;
  Mosquitto broker_{Listener()};
};

TEST_F(BrokerAccessTest, SignsInOverMutualTls) {
  const BridgeProcess bridge(
      "farm", port_.address(), TlsFlags(keys_.ca()),
      {"--broker-password-file", folder_.Write("password", Format("%s\r\n", kPassword))});
  bridge.AwaitSubscription();

  broker_.Publish(Pings("m", 3000));
  AwaitSamples(3000);

  EXPECT_THAT(bridge.AwaitLog("subscribed").err, Not(HasSubstr("s3cret")));
}

TEST_F(BrokerAccessTest, StopsAtAWrongPasswordOrCertificate) {
  const Credentials others;

  EXPECT_THAT(Refusal(TlsFlags(keys_.ca()), "s3cret slip"), HasSubstr("check --broker-user"));
  EXPECT_THAT(Refusal(TlsFlags(others.ca())), HasSubstr("check --broker-ca"));
  // It is the same address, under a name that the certificate lacks.
  std::vector<std::string> misnamed = TlsFlags(keys_.ca());
  misnamed[1] = absl::StrReplaceAll(misnamed[1], {{"127.0.0.1", "127.1"}});
  EXPECT_THAT(Refusal(misnamed), HasSubstr("certificate verify failed"));
  // The handshake comes before Kafka's protocol, so any TLS port shows that the CA is checked.
  EXPECT_THAT(Refusal({"--kafka", broker_.second_address(), "--topic", "t", "--broker-user", "ann",
                       "--broker-ca", others.ca()}),
              HasSubstr("certificate verify failed"));
}

TEST_F(BrokerAccessTest, NeedsOnlyATokenToIngest) {
  const std::string sender = keys_.NewToken("sender", "ingest");
  const std::string reader = keys_.NewToken("reader", "predict");
  const Replica guarded(folder_.path() / "guarded.db", keys_.ServeFlags(), keys_.Client(sender));
  const auto start = [&](const std::string& token) {
    return BridgeProcess("farm", guarded.address(), broker_.Flags(), {"--server-ca", keys_.ca()},
                         {"FURROW_TOKEN=" + token});
  };

  const Outcome refused = start(reader).Wait();
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("ingest"), Not(HasSubstr("subscribed"))));

  const BridgeProcess bridge = start(sender);
  bridge.AwaitSubscription();
  broker_.Publish(Pings("m", 1));
  Await("the message", [&] { return bridge.Messages("stored") == 1; });
}

TEST_F(BrokerAccessTest, WaitsForANewTokenInItsFileAndLosesNothing) {
  const std::string file = folder_.Write("secret", keys_.NewToken("first", "ingest"));
  const std::string second = keys_.NewToken("second", "ingest");
  const Replica guarded(folder_.path() / "guarded.db", keys_.ServeFlags(), keys_.Client(second));
  const BridgeProcess bridge("farm", guarded.address(), broker_.Flags(),
                             {"--server-ca", keys_.ca(), "--token-file", file});
  bridge.AwaitSubscription();

  ASSERT_EQ(RunFurrow({"token", "revoke", "first", "--tokens", keys_.Path("tokens")}).exit_code, 0);
  Await("the revocation", [&] {
    return RunFurrow({"whoami", "--server", guarded.address(), "--server-ca", keys_.ca(),
                      "--token-file", file})
               .exit_code != 0;
  });
  broker_.Publish(Pings("m", 3));
  bridge.AwaitLog("trying again");
  folder_.Write("secret", second);

  Await("the messages", [&] { return bridge.Messages("stored") == 3; });
}

TEST_F(BrokerAccessTest, RefusesFlagsThatWouldExposeOrLose) {
  EXPECT_THAT(Refusal({"--mqtt", "mqtt://ann:s3cret@" + broker_.address(), "--topic", "t"}),
              HasSubstr("takes no user or password"));
  EXPECT_THAT(Refusal({"--kafka", broker_.address(), "--topic", "t", "--broker-user", "ann",
                       "--kafka-config",
                       folder_.Write("kafka.properties", "# Ours\renable.auto.offset.store=true")}),
              HasSubstr("line 2 sets enable.auto.offset.store"));
  EXPECT_THAT(Refusal({"--mqtt", "mqtt://" + broker_.address(), "--topic", "a/#/b"}, ""),
              HasSubstr("expected a filter"));
}

// Only the settings are made, so nothing connects.
TEST(BrokerSettingsTest, WantsTlsBeyondLoopback) {
  BridgeFlags flags{.mqtt = "mqtt://broker.test", .topics = {"t"}, .user = "ann"};
  EXPECT_THAT(MqttSettings::Of(flags, "farm").status().ToString(), HasSubstr("unencrypted"));
  flags.kafka = "localhost:9092,broker.test:9092";
  EXPECT_EQ(Must(KafkaSettings(flags, "farm")).at("security.protocol"), "sasl_ssl");

  flags.plaintext = true;
  EXPECT_EQ(Must(MqttSettings::Of(flags, "farm")).port, 1883);
  EXPECT_EQ(Must(KafkaSettings(flags, "farm")).at("security.protocol"), "sasl_plaintext");
}

}  // namespace
}  // namespace furrow
