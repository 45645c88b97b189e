#include <algorithm>

#include "../sign_on/stored_tokens.h"
#include "absl/strings/ascii.h"
#include "engine/logs/token/job_stream.h"
#include "log_checks.h"
#include "server/access/jwt/claims.h"
#include "server/access/jwt/key_set.h"
#include "server/registry/model_ref.h"
#include "targets.h"
#include "tests/support/paths.h"

// An input is read in four ways: as a signed token, as the claims in one, as a JWKS, and as a
// resume token's format and body. The last is sealed, so that the fuzzer gets past the checksum.
namespace furrow::fuzz {
namespace {

using logs::JobStream;
using logs::Sample;

// Enough to push the token's own samples through every stage: a pass, a stop and a turn back.
std::vector<Sample> SamplesFrom(int64_t start_ms, int count, bool with_state) {
  std::vector<Sample> samples;
  for (int step = 0; step < count; ++step) {
    const int place = std::min(step, 40) - std::max(step - 60, 0);
    samples.push_back({.time_ms = std::min(start_ms + step * int64_t{1000}, logs::kLatestTimeMs),
                       .latitude = 52 + place * 2e-5,
                       .longitude = 8,
                       .fuel_counter_l = 100 + step * 0.005,
                       .engine_load_pct = 60,
                       .fuel_l_per_h = 18,
                       .tank_level_l = 300});
    if (with_state) samples.back().working = step < 40;
  }
  return samples;
}

bool RunResumeToken(std::string_view input) {
  JobStream::Resume(input).IgnoreError();
  if (input.empty()) return false;
  absl::StatusOr<JobStream> stream =
      JobStream::Resume(logs::SealToken(input.substr(1), input.front()));
  if (!stream.ok()) return false;
  const logs::Summary before = stream->summarizer().Summarize();
  CheckSummary(before);
  const std::vector<Sample> samples =
      SamplesFrom(before.end_ms.value_or(0) + 1000, 100, before.work_state == "logged");
  stream->Add(stream->sequence() + 1, samples, /*ends_job=*/false).IgnoreError();
  CheckSummary(stream->summarizer().Summarize());

  const std::string token = stream->Token();
  Require(token.size() <= logs::kMaxTokenBytes, "a token is small");
  // A forged sum may have stood at its limit, and is then refused once it has grown.
  const absl::StatusOr<JobStream> again = JobStream::Resume(token);
  Require(!again.ok() || again->Token() == token, "a token holds the whole state");
  return true;
}

std::vector<std::string> SignedTokens() {
  return {Stored("rs256.jwt"), Stored("es256.jwt"), Stored("eddsa.jwt")};
}

bool RunSignedToken(std::string_view input) {
  static const jwt::KeySet keys = jwt::KeySet::Parse(Stored("keys.json")).value();
  static const std::vector<std::string> issued = SignedTokens();
  const absl::StatusOr<jwt::Token> token = jwt::ParseToken(input);
  if (!token.ok() || !keys.Verify(*token).ok()) return false;
  Require(std::ranges::count(issued, input) == 1, "only a token that was issued is verified");
  return true;
}

bool RunClaims(std::string_view input) {
  static const jwt::ClaimRules rules = jwt::ClaimRules::From(OptionsForStoredTokens()).value();
  const absl::StatusOr<jwt::Claims> claims = rules.Read(input);
  if (!claims.ok()) return false;
  const Grant& grant = *claims->grant;
  Require(CheckNamePart("an owner", grant.owner).ok(), "with no operator claim, all have an owner");
  Require(grant.expire_unix_s && grant.scopes != 0, "a grant has an expiry and a scope");
  Require(!grant.name.empty() && std::ranges::all_of(grant.name, absl::ascii_isgraph),
          "a name is one word");
  return true;
}

bool RunKeySet(std::string_view input) {
  static const std::vector<std::string> issued = SignedTokens();
  const absl::StatusOr<jwt::KeySet> keys = jwt::KeySet::Parse(input);
  if (!keys.ok()) return false;
  for (const std::string& text : issued) {
    jwt::Token token = jwt::ParseToken(text).value();
    token.signed_text.remove_suffix(1);
    Require(!keys->Verify(token).ok(), "no key verifies a text that was changed");
  }
  return true;
}

bool RunToken(std::string_view input) {
  return RunSignedToken(input) || RunClaims(input) || RunKeySet(input) || RunResumeToken(input);
}

std::string BodyOf(const std::string& token) {
  constexpr size_t kHeadBytes = 3;
  constexpr size_t kChecksumBytes = 4;
  return token.substr(kHeadBytes, token.size() - kHeadBytes - kChecksumBytes);
}

std::vector<std::string> TokenSeeds() {
  std::vector<std::string> seeds = {
      BodyOf(Contents(SourcePath("tests/logs/stored/1/field.token")))};
  for (const int count : {0, 3, 100}) {
    for (const bool with_state : {false, true}) {
      JobStream stream({.machine_id = "m", .job_id = "j", .rated_power_kw = 100, .width_m = 3},
                       {.model_name = "fuel", .model_version = 1, .alert_level_pct = 99});
      Require(stream.Add(1, SamplesFrom(0, count, with_state), false).ok(), "a chunk is taken");
      seeds.push_back(BodyOf(stream.Token()));
    }
  }
  for (const std::string& token : SignedTokens()) seeds.push_back(token);
  seeds.push_back(jwt::ParseToken(Stored("eddsa.jwt")).value().claims);
  seeds.push_back(Stored("keys.json"));
  return seeds;
}

}  // namespace

Target TokenTarget() { return {"token", RunToken, TokenSeeds}; }

}  // namespace furrow::fuzz
