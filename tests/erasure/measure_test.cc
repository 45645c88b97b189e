#include <iostream>

#include "erasure_fixture.h"
#include "server/fleet/tables/inbox.h"
#include "server/store/digest.h"

namespace furrow {
namespace {

// The longest that `write` took, in ms, when it was run every 10 ms during `work`.
double LongestWriteMs(const std::function<absl::Status()>& write,
                      const std::function<void()>& work) {
  std::chrono::duration<double, std::milli> longest{0};
  std::jthread writer([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const auto began = sql::Clock::now();
      EXPECT_THAT(write(), IsOk());
      longest = std::max<decltype(longest)>(longest, sql::Clock::now() - began);
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  });
  work();
  writer.request_stop();
  writer.join();
  return longest.count();
}

// The figures of docs/reference/erasure.md. The rows are simulated: random bytes of realistic
// sizes.
TEST_P(ErasureTest, DISABLED_Measure) {
  const auto add = [&](const std::string& table, int rows, const std::string& cells, size_t bytes) {
    std::string noise;
    while (noise.size() < bytes) noise += Sha256(std::to_string(noise.size()));
    for (int first = 0; first < rows; first += 1000) {
      ASSERT_THAT(
          store_.database.Run(
              Format(
                  "WITH RECURSIVE n(i) AS (SELECT $1 UNION ALL SELECT i + 1 FROM n WHERE i < $2) "
                  "INSERT INTO %s SELECT %s FROM n WHERE LENGTH($3) >= 0",
                  table, cells),
              {first + 1, std::min(rows, first + 1000), sql::Bytes{noise}}),
          IsOk());
    }
  };
  ASSERT_THAT(store_.database.Prepare(), IsOk());
  const std::string fleets = "furrow_fleets (id, name, owner, keep_days)";
  add(fleets, 3000, "i, 'farm' || i || '.farm', 'farm' || i, 30", 0);
  add("furrow_owners (owner, stored_bytes)", 3000, "'farm' || i, 0", 0);
  add("furrow_changes", 30'000, "i, 'farm' || (i % 3000) || '.fuel', 'train', '', 1, 0, '', '', 1",
      0);
  add("furrow_fleet_blocks", 30'000, "i % 3000 + 1, i, i % 3000 + 1, 1, 1800, $3", 8000);
  add(fleets, 1, "0, 'north.farm', 'north', 30", 0);
  add("furrow_fleet_blocks", 30'000, "-1 - i % 100, i, 0, 1, 1800, $3", 8000);
  add("furrow_fleet_events", 30'000, "0, i, $3", 200);
  for (int dataset = 0; dataset < 5; ++dataset) {
    const std::string name = Format("north.rows%d", dataset);
    ASSERT_THAT(Upload(name, kMarker), IsOk());
    const std::string id = Must(store_.datasets.Get(name)).id;
    add("furrow_segments", 10, Format("'%1$s', 3 * i, 3, '%1$s' || i, '', ''", id), 0);
    add("furrow_blobs", 10, Format("'%s' || i, 0, $3, ''", id), 1'000'000);
  }
  if (!OnSqlite()) Sql("ANALYZE");

  // On another replica: a write that takes the store's lock, and then a fleet's batch.
  const std::unique_ptr<Store> other = place_.Open();
  const tables::Fleet fleet = Must(tables::GetFleet(other->database, "farm1.farm"));
  const auto write = [&] {
    RETURN_IF_ERROR(other->database.Write([](sql::Transaction& transaction) {
      return RecordChange(transaction, {"farm1.fuel", "promote"});
    }));
    return tables::AddToInbox(other->database, fleet, std::array{tables::NewParcel{1, "parcel"}},
                              {});
  };
  const auto report = [&](const char* phase, const std::function<void()>& work) {
    const auto began = sql::Clock::now();
    const double longest_ms = LongestWriteMs(write, work);
    std::cout << Format("%s: %.1f s, longest write %.0f ms\n", phase,
                        std::chrono::duration<double>(sql::Clock::now() - began).count(),
                        longest_ms);
  };
  const auto while_deleting = [&] {
    const bool done = CountRows(store_, "furrow_erasures WHERE owner = 'north'") == 0;
    return done ? absl::AbortedError("deleted") : absl::OkStatus();
  };
  report("idle", [] { std::this_thread::sleep_for(std::chrono::seconds(3)); });
  report("deleting", [&] {
    EXPECT_THAT(Erase(store_.database, "north", "ann", while_deleting),
                StatusIs(StatusCode::kAborted, _));
  });
  report("scrubbing", [&] { std::cout << EraseNorth().ShortDebugString() << "\n"; });
  if (OnSqlite()) std::cout << std::filesystem::file_size(place_.location()) << " bytes are left\n";
}

}  // namespace
}  // namespace furrow
