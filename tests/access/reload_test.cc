#include "guarded_service.h"

namespace furrow {
namespace {

using absl::StatusCode;
using testing::_;
using testing::HasSubstr;

class ReloadTest : public testing::Test, public GuardedService {
 protected:
  ReloadTest() : GuardedService("sqlite", {"--workers", "0"}) {}

  void AwaitReloadOk(const std::string& what, int ok) const {
    const std::string line = Format("furrow_reload_ok{what=\"%s\"} %d\n", what, ok);
    Await(line, [&] { return replica_.Metrics().find(line) != std::string::npos; });
  }

  void Revoke(const std::string& name) const {
    ASSERT_EQ(
        RunFurrow({"token", "revoke", name, "--tokens", credentials_.Path("tokens")}).exit_code, 0);
  }
};

TEST_F(ReloadTest, RevokingATokenEndsItsStreamsAndNoOthers) {
  LogClient revoked(As(north_));
  LogClient kept(As(nor_));
  Must(revoked.Open("rated_power_kw: 99"));
  Must(kept.Open("rated_power_kw: 99"));

  Revoke("north-all");

  EXPECT_THAT(revoked.Read(), StatusIs(StatusCode::kUnauthenticated, HasSubstr("revoked")));
  EXPECT_THAT(Try(north_), StatusIs(StatusCode::kUnauthenticated, _));
  EXPECT_THAT(kept.Send(Chunk(1, Machine().Field(1).Log())), IsOk());
}

TEST_F(ReloadTest, RevokingATokenEndsItsWatchOfAJob) {
  const std::string id = replica_.StartJob("m", kQuickSpec);

  const absl::Status end = replica_.connection().Receive(
      &TrainingStub::WatchJob, Parse<v1::WatchJobRequest>("id: '" + id + "'"),
      [&](const v1::Job& /*job*/) {
        Revoke("operator");
        return absl::OkStatus();
      });

  EXPECT_THAT(end, StatusIs(StatusCode::kUnauthenticated, _));
}

TEST_F(ReloadTest, ASpoiledOrMissingFileKeepsTheLastGoodTokensAndAnEmptyOneNone) {
  const std::string good = Contents(credentials_.Path("tokens"));

  credentials_.Write("tokens", good.substr(0, good.size() - 9));
  AwaitReloadOk("tokens", 0);
  EXPECT_THAT(Try(nor_), IsOk());

  credentials_.Write("tokens", good);
  AwaitReloadOk("tokens", 1);
  std::filesystem::remove(credentials_.Path("tokens"));
  AwaitReloadOk("tokens", 0);
  EXPECT_THAT(Try(nor_), IsOk());

  credentials_.Write("tokens", "");
  AwaitReloadOk("tokens", 1);
  EXPECT_THAT(Try(nor_), StatusIs(StatusCode::kUnauthenticated, _));
  EXPECT_THAT(Try(""), StatusIs(StatusCode::kUnauthenticated, _));
}

TEST_F(ReloadTest, ANewCertificateServesOnceItsKeyHasComeToo) {
  const Credentials next;
  const auto trusting_next = [&] {
    return CallRaw(SecureChannel({replica_.address()}, next.ca(), north_), kListModels, "").status;
  };
  LogClient open(As(north_));
  Must(open.Open("rated_power_kw: 99"));

  credentials_.Write("server.crt", Contents(next.Path("server.crt")));
  AwaitReloadOk("tls", 0);
  EXPECT_THAT(Try(north_), IsOk());
  EXPECT_THAT(trusting_next(), StatusIs(StatusCode::kUnavailable, _));

  credentials_.Write("server.key", Contents(next.Path("server.key")));
  AwaitReloadOk("tls", 1);
  EXPECT_THAT(trusting_next(), IsOk());
  EXPECT_THAT(open.Send(Chunk(1, Machine().Field(1).Log())), IsOk());
}

}  // namespace
}  // namespace furrow
