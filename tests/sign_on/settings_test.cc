#include "absl/strings/str_replace.h"
#include "engine/data/text.h"
#include "server/access/access.h"
#include "server/access/jwt/key_set.h"
#include "stored_tokens.h"
#include "tests/support/matchers.h"

namespace furrow {
namespace {

absl::Status LoadWith(std::string AccessOptions::* setting, const std::string& value) {
  AccessOptions options = OptionsForStoredTokens();
  options.*setting = value;
  return Access::Load(options).status();
}

TEST(SettingsTest, HalfOfThemStopAStart) {
  EXPECT_THAT(LoadWith(&AccessOptions::jwt_issuer, ""), IsRefused("needs --jwt-issuer"));
  EXPECT_THAT(LoadWith(&AccessOptions::jwt_audience, ""), IsRefused("--jwt-audience"));
  EXPECT_THAT(LoadWith(&AccessOptions::jwks, ""), IsRefused("need --jwks"));
  EXPECT_THAT(LoadWith(&AccessOptions::jwt_owner_claim, ""), IsRefused("is empty"));
  for (const char* rule : {"role", "role=", "=ops"}) {
    EXPECT_THAT(LoadWith(&AccessOptions::jwt_operator_claim, rule), IsRefused("CLAIM=VALUE"));
  }
  EXPECT_THAT(LoadWith(&AccessOptions::jwt_operator_claim, "owner=ops"), IsRefused("owner claim"));
}

TEST(KeySetTest, LeavesOutAndNamesAKeyThatIsUnsound) {
  const auto faults_with = [](const std::string& from, const std::string& to) {
    const jwt::KeySet set =
        Must(jwt::KeySet::Parse(absl::StrReplaceAll(Stored("keys.json"), {{from, to}})));
    EXPECT_EQ(set.size(), 2);
    return Listed(set.faults());
  };

  EXPECT_EQ(faults_with(R"("AQAB")", R"("AQ")"), "key 1 is not a valid RSA public key");
  EXPECT_EQ(faults_with(R"("e":)", R"("f":)"), "key 1 is not a valid RSA public key");
  EXPECT_EQ(faults_with(R"("y":)", R"("z":)"), "key 2 is not a valid EC public key");
  EXPECT_EQ(faults_with(R"("y":)", R"("d": "AA", "y":)"),
            "key 2 is a private key, not a public one");
}

}  // namespace
}  // namespace furrow
