#include "server/store/store.h"

#include <cstdlib>

#include "engine/data/status_macros.h"
#include "server/store/schema.h"

namespace furrow {
namespace {

sql::Backend Nowhere() {
  return {.description = "of this user",
          .exists = [] { return false; },
          .connect =
              [] {
                return absl::FailedPreconditionError("HOME is not set, so name one with --store");
              }};
}

absl::StatusOr<sql::Backend> BackendAt(const std::string& location) {
  if (location.empty()) return Nowhere();
  if (location.starts_with("postgresql://") || location.starts_with("postgres://")) {
    return sql::PostgresBackend(location);
  }
  // A mistyped URL or a list of libpq's keywords must not become a file, named for its password.
  if (location.find(":/") != std::string::npos || location.find("password=") != std::string::npos ||
      location.find("dbname=") != std::string::npos) {
    return absl::InvalidArgumentError(
        "the store is neither the path of a file nor a URL that starts with postgresql://");
  }
  return sql::SqliteBackend(location);
}

}  // namespace

Store::Store(std::string where, sql::Backend backend)
    : location(std::move(where)), database(std::move(backend), StoreMigrations()) {}

absl::StatusOr<std::unique_ptr<Store>> Store::At(const std::string& location) {
  ASSIGN_OR_RETURN(sql::Backend backend, BackendAt(location));
  return std::make_unique<Store>(location, std::move(backend));
}

// By the XDG Base Directory Specification, which has relative paths ignored.
std::string Store::DefaultLocation() {
  for (const auto& [variable, below] :
       {std::pair{"XDG_DATA_HOME", ""}, {"HOME", "/.local/share"}}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && folder[0] == '/') {
      return std::string(folder) + below + "/furrow/store.db";
    }
  }
  return "";
}

}  // namespace furrow
