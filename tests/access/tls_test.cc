#include "guarded_service.h"

namespace furrow {
namespace {

using testing::HasSubstr;

class TlsTest : public testing::Test {
 protected:
  // What `serve` says as it refuses to start.
  static std::string Refusal(std::vector<std::string> flags,
                             const std::vector<std::string>& environment = {}) {
    flags.insert(flags.begin(), "serve");
    const Outcome end = Program(flags, environment).AwaitLog("\n");
    return end.err;
  }

  std::vector<std::string> TlsWith(const std::string& flag, const std::string& value) const {
    return {"--tls-cert", ours_.Path("server.crt"), "--tls-key", ours_.Path("server.key"), flag,
            value};
  }

  StorePlace place_{"sqlite"};
  Credentials ours_;
  Credentials theirs_;
};

TEST_F(TlsTest, MutualTlsAdmitsOnlyItsOwnCasClientsAndRecordsTheirName) {
  const auto client = [&](const Credentials& of) {
    return ServiceFlags{.server_ca = ours_.ca(),
                        .client_cert = of.Path("client.crt"),
                        .client_key = of.Path("client.key")};
  };
  const Replica replica(place_.location(), TlsWith("--tls-client-ca", ours_.ca()), client(ours_));

  EXPECT_THAT(replica.Train("m", kQuickSpec).creator(), testing::StartsWith("client.test at "));
  for (ServiceFlags stranger : {client(theirs_), ours_.Client(""), ServiceFlags()}) {
    stranger.server = replica.address();
    stranger.retry = false;
    EXPECT_THAT(Must(Connection::Open(stranger)).GetModel("fuel"),
                StatusIs(absl::StatusCode::kUnavailable, testing::_));
  }
}

TEST_F(TlsTest, BeyondLoopbackItNeedsBothTlsAndCredentials) {
  const auto refused = HasSubstr("not a loopback address");

  EXPECT_THAT(Refusal({"--listen", "0.0.0.0:0"}), refused);
  EXPECT_THAT(Refusal({"--metrics", "[::]:0"}), refused);
  EXPECT_THAT(Refusal({"--listen", "0.0.0.0:0", "--tokens", ours_.Path("tokens")}), refused);
  EXPECT_THAT(Refusal(TlsWith("--listen", "0.0.0.0:0")), refused);
  for (const std::string no : {"", "0", "false", "no", "off"}) {
    EXPECT_THAT(Refusal({"--listen", "0.0.0.0:0"}, {"FURROW_BEHIND_PROXY=" + no}), refused) << no;
  }
}

TEST_F(TlsTest, AnEmptyOrMissingFileNameSwitchesNoGuardOff) {
  EXPECT_THAT(Refusal({"--tokens", ""}), HasSubstr("--tokens"));
  EXPECT_THAT(Refusal({}, {"FURROW_TOKENS="}), HasSubstr("FURROW_TOKENS"));
  EXPECT_THAT(Refusal({"--tokens", ours_.Path("none")}), HasSubstr("cannot read"));
  EXPECT_THAT(Refusal({"--tls-client-ca", ours_.ca()}), HasSubstr("TLS needs both"));
}

TEST_F(TlsTest, ACertificateThatCouldServeNobodyIsNamedAtTheStart) {
  const auto with = [](const std::string& certificate, const std::string& key) {
    return Refusal({"--tls-cert", certificate, "--tls-key", key});
  };
  const Credentials expired(/*valid_days=*/-1);
  ours_.Write("cut.crt", Contents(ours_.Path("server.crt")).substr(0, 200));

  EXPECT_THAT(with(ours_.Path("server.crt"), theirs_.Path("server.key")),
              HasSubstr("key is not that"));
  EXPECT_THAT(with(ours_.Path("cut.crt"), ours_.Path("server.key")), HasSubstr("not a whole"));
  EXPECT_THAT(with(expired.Path("server.crt"), expired.Path("server.key")), HasSubstr("expired"));
}

}  // namespace
}  // namespace furrow
