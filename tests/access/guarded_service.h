#pragma once

#include "engine/data/text.h"
#include "tests/support/program/credentials.h"
#include "tests/support/program/replica.h"
#include "tests/support/telemetry/log_client.h"
#include "tests/support/traffic/raw_call.h"
#include "tests/support/traffic/secure_channel.h"

namespace furrow {

using SharedChannel = std::shared_ptr<grpc::Channel>;

inline constexpr char kListModels[] = "furrow.v1.ModelService.ListModels";

// A real replica with TLS and tokens. Its own client is the operator, who may do anything.
class GuardedService {
 protected:
  explicit GuardedService(const std::string& store = "sqlite",
                          const std::vector<std::string>& more_flags = {})
      : place_(store),
        replica_(place_.location(), Flags(more_flags), credentials_.Client(operator_)) {}

  SharedChannel As(const std::string& secret) const {
    return SecureChannel({replica_.address()}, credentials_.ca(), secret);
  }

  absl::Status Try(const std::string& secret) const {
    return CallRaw(As(secret), kListModels, "").status;
  }

  // Returns its secret, once the replica knows it.
  std::string AddToken(const std::string& name, const std::string& scopes,
                       const std::string& owner = "",
                       const std::vector<std::string>& more_flags = {}) const {
    std::string secret = credentials_.NewToken(name, scopes, owner, more_flags);
    Await("a new token to work", [&] { return Try(secret).ok(); });
    return secret;
  }

  // A command of the CLI, as the holder of a token.
  Outcome Command(const std::string& secret, const std::vector<std::string>& words) const {
    return Program(words, {"FURROW_TOKEN=" + secret, "FURROW_SERVER=" + replica_.address(),
                           "FURROW_SERVER_CA=" + credentials_.ca()})
        .Wait();
  }

  StorePlace place_;
  Credentials credentials_;
  std::string operator_ = credentials_.NewToken("operator", "admin");
  std::string north_ = credentials_.NewToken("north-all", "admin", "north");
  // "north" begins with this name, so a match by prefix would show.
  std::string nor_ = credentials_.NewToken("nor-all", "admin", "nor");
  Replica replica_;

 private:
  std::vector<std::string> Flags(const std::vector<std::string>& more) const {
    std::vector<std::string> flags = credentials_.ServeFlags();
    flags.insert(flags.end(), more.begin(), more.end());
    return flags;
  }
};

}  // namespace furrow
