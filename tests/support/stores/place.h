#pragma once

#include <optional>
#include <string>

#include "server/store/store.h"
#include "tests/support/matchers.h"
#include "tests/support/stores/postgres.h"

namespace furrow {

// Somewhere for a new store: "sqlite" or "postgres".
class StorePlace {
 public:
  explicit StorePlace(const std::string& kind) {
    if (kind == "postgres") postgres_.emplace();
  }

  Postgres& postgres() { return postgres_.value(); }

  std::string location() const {
    return postgres_ ? postgres_->url() : (folder_.path() / "store.db").string();
  }

  // As another replica would.
  std::unique_ptr<Store> Open() const { return Must(Store::At(location())); }

 private:
  ScratchFolder folder_;
  std::optional<Postgres> postgres_;
};

// For INSTANTIATE_TEST_SUITE_P.
inline const auto kBothStores = testing::Values("sqlite", "postgres");
inline std::string StoreKind(const testing::TestParamInfo<const char*>& info) { return info.param; }

inline int64_t CountRows(Store& store, const std::string& table) {
  return Must(store.database.Query("SELECT COUNT(*) FROM " + table, {})).at(0).Int(0);
}

}  // namespace furrow
