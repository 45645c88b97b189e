#include "erasure_fixture.h"
#include "server/store/work_scope.h"

namespace furrow {
namespace {

TEST_P(SqliteErasureTest, WorkThatOutlastsTheErasurePutsNoByteInTheLog) {
  const WorkScope call;
  const auto refused = StatusIs(StatusCode::kFailedPrecondition, _);
  EXPECT_THAT(Upload("north.rows", kMarker, [&] { EraseNorth(); }), refused);
  EXPECT_THAT(Import("north.fuel", kMarker), refused);
  EXPECT_FALSE(StoreHolds(kMarker));
}

TEST_P(SqliteErasureTest, AnothersStagedVersionIsNotGivenUp) {
  const StagedVersion staged = Must(store_.versions.Stage({"south.fuel", "fuel"}, "file", ""));
  EraseNorth();
  EXPECT_THAT(store_.versions.Import(staged), IsOk());
}

TEST_P(ErasureTest, NoJobTakesThePositionOfAnErasedOne) {
  ASSERT_THAT(Upload("north.rows", kMarker), IsOk());
  ASSERT_THAT(Upload("south.rows", "kept"), IsOk());
  const int64_t erased = QueueJob("north", "north.table", "north.rows").position;
  EraseNorth();
  EXPECT_EQ(QueueJob("south", "south.table", "south.rows").position, erased + 1);
}

}  // namespace
}  // namespace furrow
