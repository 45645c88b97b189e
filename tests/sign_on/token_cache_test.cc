#include "server/access/jwt/token_cache.h"

#include "tests/support/matchers.h"

namespace furrow {
namespace {

TEST(TokenCacheTest, StaysWithinItsBytesAndKeepsATokenThatIsInUse) {
  constexpr size_t kBytes = 100'000;
  const auto token = [](int number) {
    return std::string(1000, 'x') + "." + std::to_string(number);
  };
  const auto grant = std::make_shared<const Grant>();
  jwt::TokenCache cache(kBytes);
  cache.Add("in.use", {.not_before_unix_s = 7});

  for (int number = 0; number < 1000; ++number) {
    cache.Add(token(number), {grant});
    ASSERT_EQ(cache.Find("in.use").value().not_before_unix_s, 7);
    ASSERT_LE(static_cast<size_t>(grant.use_count() - 1) * 1000, kBytes);
  }

  EXPECT_TRUE(cache.Find(token(999)));
  EXPECT_FALSE(cache.Find(token(0)));
  EXPECT_FALSE(cache.Find("another-with-the-same-signature.use"));
}

}  // namespace
}  // namespace furrow
