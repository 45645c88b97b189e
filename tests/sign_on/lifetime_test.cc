#include <atomic>

#include "server/access/access.h"
#include "server/registry/sources.h"
#include "server/replica/server.h"
#include "stored_tokens.h"
#include "tests/support/await.h"
#include "tests/support/program/credentials.h"
#include "tests/support/telemetry/log_client.h"
#include "tests/support/traffic/secure_channel.h"

// When tokens begin and end, by a clock that the test sets.

namespace furrow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

auto IsTurnedAway(const std::string& words) {
  return StatusIs(absl::StatusCode::kUnauthenticated, HasSubstr(words));
}

class LifetimeTest : public testing::Test {
 protected:
  LifetimeTest() {
    options_.jwks = files_.Path("jwks");
    options_.now_unix_s = [this] { return now_.load(); };
    files_.Write("jwks", Stored("keys.json"));
  }

  std::unique_ptr<Server> Serve() {
    options_.tls_cert = files_.Path("server.crt");
    options_.tls_key = files_.Path("server.key");
    auto server = Must(Server::Start({.listen = Address{"127.0.0.1", 0}, .access = options_}));
    EXPECT_THAT(AddBuiltins(server->registry()), IsOk());
    server->Open();
    return server;
  }

  std::unique_ptr<LogClient> OpenStream(const Server& server, const std::string& token) const {
    auto stream = std::make_unique<LogClient>(
        SecureChannel({server.options().listen->ToString()}, files_.ca(), token));
    Must(stream->Open("rated_power_kw: 99"));
    return stream;
  }

  std::string FileToken(const std::string& name, std::optional<int64_t> expire_unix_s) {
    const NewToken token =
        Must(MakeToken({.name = name, .scopes = scope::kIngest, .expire_unix_s = expire_unix_s}));
    lines_ += token.line + "\n";
    files_.Write("tokens", lines_);
    options_.tokens = files_.Path("tokens");
    return token.secret;
  }

  // A change takes two looks.
  std::map<std::string, bool> ChangeKeys(Access& access, const std::string& text) const {
    files_.Write("jwks", text);
    access.Reload();
    return access.Reload();
  }

  const Credentials files_;
  std::string lines_;
  std::atomic<int64_t> now_ = kStoredStart;
  AccessOptions options_ = OptionsForStoredTokens();
  const std::string es256_ = "Bearer " + Stored("es256.jwt");
};

TEST_F(LifetimeTest, ATokenHoldsFromAMinuteBeforeItsStartUntilItsExpiryEvenWhenCached) {
  const auto access = Must(Access::Load(options_));
  const auto at = [&](int64_t unix_s) {
    now_ = unix_s;
    return access->Authenticate(es256_).status();
  };

  EXPECT_THAT(at(kStoredStart - 61), IsTurnedAway("not valid before 2020-01-01T00:00:00Z"));
  EXPECT_THAT(at(kStoredStart - 60), IsOk());
  EXPECT_THAT(at(kStoredExpiry - 1), IsOk());
  EXPECT_THAT(at(kStoredExpiry), IsTurnedAway("expired at 2020-01-01T01:00:00Z"));
}

TEST_F(LifetimeTest, ATokenIsVerifiedOnce) {
  const auto access = Must(Access::Load(options_));

  EXPECT_EQ(Must(access->Authenticate(es256_)).get(), Must(access->Authenticate(es256_)).get());
}

TEST_F(LifetimeTest, AStreamEndsWhenItsTokenExpiresWhetherSignedOrFromAFile) {
  const std::string expiring = FileToken("expiring", kStoredExpiry);
  const std::string lasting = FileToken("lasting", std::nullopt);
  const auto server = Serve();
  const auto with_signed = OpenStream(*server, Stored("rs256.jwt"));
  const auto with_expiring = OpenStream(*server, expiring);
  const auto with_lasting = OpenStream(*server, lasting);

  now_ = kStoredExpiry;

  EXPECT_THAT(with_signed->Read(), IsTurnedAway("expired"));
  EXPECT_THAT(with_expiring->Read(), IsTurnedAway("expired"));
  EXPECT_THAT(with_lasting->Send(Chunk(1, Machine().Field(1).Log())), IsOk());
}

TEST_F(LifetimeTest, AKeyThatLeavesTheSetEndsItsStreamsAndNoOthers) {
  const auto server = Serve();
  const auto ended = OpenStream(*server, Stored("es256.jwt"));
  const auto kept = OpenStream(*server, Stored("eddsa.jwt"));

  files_.Write("jwks", Stored("keys-without-es256.json"));

  EXPECT_THAT(ended->Read(), IsTurnedAway("withdrawn"));
  EXPECT_THAT(kept->Send(Chunk(1, Machine().Field(1).Log())), IsOk());
  Await("the metric",
        [&] { return MetricIn(server->Scrape(), R"(furrow_reload_ok{what="jwks"})") == 1; });
}

TEST_F(LifetimeTest, ASpoiledFileKeepsTheLastGoodKeysAndAnEmptySetNone) {
  const auto access = Must(Access::Load(options_));

  for (const std::string& text : {Stored("keys.json").substr(0, 500), std::string(),
                                  std::string(R"({"keys": [{"kty": "RSA", "n": "AQAB"}]})")}) {
    EXPECT_THAT(ChangeKeys(*access, text), ElementsAre(Pair("jwks", false)));
    EXPECT_THAT(access->Authenticate(es256_), IsOk());
  }

  EXPECT_THAT(ChangeKeys(*access, R"({"keys": []})"), ElementsAre(Pair("jwks", true)));
  EXPECT_THAT(access->Authenticate(es256_), IsTurnedAway("withdrawn"));
  ChangeKeys(*access, "\xEF\xBB\xBF" + Stored("keys.json") + "\r\n");
  EXPECT_THAT(access->Authenticate(es256_), IsOk());
}

}  // namespace
}  // namespace furrow
