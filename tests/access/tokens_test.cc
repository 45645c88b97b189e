#include "server/access/tokens.h"

#include "absl/strings/str_replace.h"
#include "server/access/expiry.h"
#include "tests/support/matchers.h"
#include "tests/support/program/credentials.h"
#include "tests/support/program/program.h"

namespace furrow {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Grant NorthGrant() { return {"erp", scope::kPredict | scope::kIngest, "north", 500, 1896091200}; }

TEST(TokensTest, AFileReadsTheSameHoweverItWasSaved) {
  const NewToken token = Must(MakeToken(NorthGrant()));
  for (const std::string& text : {token.line, "\xEF\xBB\xBF" + token.line + "\r\n",
                                  "# tokens\n\n  " + token.line + " # Ann's\n",
                                  absl::StrReplaceAll(token.line, {{" ", "\t "}})}) {
    const Tokens tokens = Must(Tokens::Parse(text));
    EXPECT_THAT(tokens.Find(token.secret), testing::Pointee(NorthGrant())) << text;
  }
}

TEST(TokensTest, NoLineThatIsCutShortIsAToken) {
  const std::string line = Must(MakeToken(NorthGrant())).line;
  for (size_t size = 1; size < line.size(); ++size) {
    EXPECT_THAT(Tokens::Parse(line.substr(0, size)), IsRefused("line 1")) << size;
  }
}

TEST(TokensTest, AMistypedFieldIsAnErrorThatQuotesNoSecret) {
  const NewToken token = Must(MakeToken(NorthGrant()));
  for (const std::string& text :
       {absl::StrReplaceAll(token.line, {{"owner=", "onwer="}}),
        absl::StrReplaceAll(token.line, {{"owner=north", "owner="}}),
        absl::StrReplaceAll(token.line, {{"ingest", "ingest,root"}}), "owner=south " + token.line,
        absl::StrReplaceAll(token.line, {{"2030-01-31", "2030-02-31"}}),
        absl::StrReplaceAll(token.line, {{"00Z", "00"}}), token.line + "\n" + token.line,
        "# tokens\r" + token.line, token.secret, "name=erp scopes=admin sha256=" + token.secret}) {
    EXPECT_THAT(Tokens::Parse(text),
                StatusIs(absl::StatusCode::kInvalidArgument,
                         AllOf(HasSubstr("line"), Not(HasSubstr(token.secret)))))
        << text;
  }
}

TEST(TokensTest, AnExpiryIsASpanADateOrATimeThatLiesAhead) {
  const int64_t now = ParseUtc("2030-01-01T06:00:00Z").value();
  const auto read = [now](const std::string& text) {
    return FormatUtc(Must(ParseExpiry(text, now)));
  };

  EXPECT_EQ(read("31d"), "2030-02-01T06:00:00Z");
  EXPECT_EQ(read("12h"), "2030-01-01T18:00:00Z");
  EXPECT_EQ(read("30m"), "2030-01-01T06:30:00Z");
  EXPECT_EQ(read("2030-01-31"), "2030-01-31T00:00:00Z");
  EXPECT_EQ(read("2030-01-31T12:00:00+02:00"), "2030-01-31T10:00:00Z");
  for (const char* text : {"0d", "2030-01-01"}) {
    EXPECT_THAT(ParseExpiry(text, now), IsRefused("has passed")) << text;
  }
  for (const char* text : {"90", "-1d", "1.5h", "3mo", "4000000000d", "2030-02-30",
                           "2030-01-31T12:00:00", "infinite-future"}) {
    EXPECT_THAT(ParseExpiry(text, now), IsRefused("expected days")) << text;
  }
}

TEST(TokensTest, AnRpcWithNoRuleIsDeniedEvenToAnAdmin) {
  EXPECT_THAT(Grant{.scopes = scope::kAny}.Check(/*any_of=*/0, "NewRpc"),
              StatusIs(absl::StatusCode::kPermissionDenied, HasSubstr("no rule")));
}

TEST(TokenCommandTest, KeepsOnlyHashesInAPrivateFile) {
  const ScratchFolder folder;
  const std::string file = folder.path() / "tokens";
  const auto run = [&](std::vector<std::string> words) {
    words.insert(words.begin(), "token");
    return Program(words, {"FURROW_TOKENS=" + file}).Wait();
  };
  const std::string secret = WordAfter(run({"new", "erp", "--scope", "predict"}).out, "");
  ASSERT_EQ(run({"new", "fleet", "--scope", "ingest", "--owner", "north"}).exit_code, 0);

  EXPECT_THAT(Contents(file), Not(HasSubstr(secret.substr(secret.size() - 16))));
  EXPECT_EQ(std::filesystem::status(file).permissions(),
            std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  EXPECT_THAT(run({"new", "erp", "--scope", "admin"}).err, HasSubstr("has a token erp"));
  EXPECT_THAT(run({"new", "x", "--scope", "admin", "--owner", ""}).err, HasSubstr("--owner"));
  EXPECT_THAT(run({"new", "x", "--scope", "admin", "--owner", "a b"}).err,
              HasSubstr("not an owner"));
  EXPECT_EQ(run({"revoke", "fleet"}).exit_code, 0);
  EXPECT_THAT(Must(Tokens::Parse(Contents(file))).by_name(), ElementsAre(testing::Key("erp")));
}

TEST(TokenCommandTest, ListsWhenEachExpires) {
  const ScratchFolder folder;
  const std::string hash = " sha256=" + std::string(64, 'a') + "\n";
  const std::string file =
      folder.Write("tokens", "name=old scopes=admin" + hash +
                                 "name=past scopes=admin expires=2020-01-01T00:00:00Z" + hash);

  RunFurrow(
      {"token", "new", "next", "--scope", "train", "--expires", "2100-01-01", "--tokens", file});

  EXPECT_THAT(RunFurrow({"token", "list", "--tokens", file}).out,
              testing::ContainsRegex("next .* 2100-01-01T00:00:00Z\nold .*never.\n"
                                     "past .* 2020-01-01T00:00:00Z .expired"));
}

}  // namespace
}  // namespace furrow
