#include "server/access/watched_url.h"

#include <netinet/in.h>
#include <unistd.h>

#include "absl/cleanup/cleanup.h"
#include "server/access/fetch.h"
#include "tests/support/matchers.h"

namespace furrow {
namespace {

class WatchedUrlTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_THAT(url_.Load(now_), IsOk()); }

  // Looks once a second, and returns how many fetches that made.
  int FetchesIn(int seconds, bool asking = false) {
    fetches_ = 0;
    for (int second = 0; second < seconds; ++second) {
      if (asking) url_.AskForFetch();
      url_.Look(now_ += std::chrono::seconds(1));
    }
    return fetches_;
  }

  WatchedUrl::Time now_;
  absl::StatusOr<std::string> reply_ = "first";
  int fetches_ = 0;
  std::vector<std::string> taken_;
  WatchedUrl url_{"keys",
                  [this] {
                    ++fetches_;
                    return reply_;
                  },
                  [this](const std::string& text) {
                    if (text == "bad") return absl::InvalidArgumentError("bad");
                    taken_.push_back(text);
                    return absl::OkStatus();
                  }};
};

TEST_F(WatchedUrlTest, FetchesEveryFiveMinutesAndTakesOnlyChanges) {
  EXPECT_EQ(FetchesIn(299), 0);
  EXPECT_EQ(FetchesIn(1), 1);
  reply_ = "second";
  EXPECT_EQ(FetchesIn(600), 2);
  EXPECT_THAT(taken_, testing::ElementsAre("first", "second"));
}

TEST_F(WatchedUrlTest, FetchesAtOnceWhenAskedButOnlyEveryTenSeconds) {
  EXPECT_EQ(FetchesIn(1, /*asking=*/true), 1);
  EXPECT_EQ(FetchesIn(59, /*asking=*/true), 5);
  // The last request is not forgotten.
  EXPECT_EQ(FetchesIn(60), 1);
}

TEST_F(WatchedUrlTest, RetriesAFailureUntilItIsGoodAgain) {
  reply_ = absl::UnavailableError("down");
  EXPECT_EQ(FetchesIn(330), 4);
  EXPECT_FALSE(url_.current());
  reply_ = "bad";
  EXPECT_EQ(FetchesIn(30), 3);
  EXPECT_FALSE(url_.current());
  reply_ = "first";
  EXPECT_EQ(FetchesIn(30), 1);
  EXPECT_TRUE(url_.current());
  EXPECT_THAT(taken_, testing::ElementsAre("first"));
}

TEST(FetchTest, GivesUpOnASilentServerWhenTimeIsUpOrItIsStopped) {
  const int silent = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const absl::Cleanup close_socket = [silent] { close(silent); };
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(silent, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(getsockname(silent, reinterpret_cast<sockaddr*>(&address), &size), 0);
  ASSERT_EQ(listen(silent, 2), 0);
  const std::string url = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  std::stop_source stop;
  stop.request_stop();

  EXPECT_THAT(FetchUrl(url, std::chrono::milliseconds(20)),
              StatusIs(absl::StatusCode::kUnavailable, testing::ContainsRegex("[Tt]ime")));
  EXPECT_THAT(FetchUrl(url, std::chrono::hours(1), stop.get_token()),
              StatusIs(absl::StatusCode::kUnavailable, testing::HasSubstr("abort")));
}

}  // namespace
}  // namespace furrow
