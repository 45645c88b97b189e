#include "server/service/large_calls.h"

#include <future>

#include "tests/support/matchers.h"

namespace furrow {
namespace {

using absl::StatusCode;
using testing::_;

constexpr auto kNever = LargeCalls::Deadline::max();
constexpr LargeCalls::Deadline kPast;

TEST(LargeCallsTest, ACallWaitsForATurnUntilItsDeadline) {
  LargeCalls calls(/*most_running=*/1, /*most_bytes=*/100);
  ASSERT_THAT(calls.Enter(40, kNever), IsOk());

  EXPECT_THAT(calls.Enter(40, kPast), StatusIs(StatusCode::kDeadlineExceeded, _));
  auto waiting = std::async(std::launch::async, [&] { return calls.Enter(60, kNever); });
  calls.Leave(40);
  EXPECT_THAT(waiting.get(), IsOk());
}

TEST(LargeCallsTest, ADrainThatRunsOutOfTimeTurnsAwayTheWaiting) {
  LargeCalls calls(/*most_running=*/1, /*most_bytes=*/100);
  ASSERT_THAT(calls.Enter(40, kNever), IsOk());
  auto waiting = std::async(std::launch::async, [&] { return calls.Enter(40, kNever); });

  calls.Drain(kPast);
  EXPECT_THAT(waiting.get(), StatusIs(StatusCode::kUnavailable, _));
}

TEST(LargeCallsTest, RefusesMoreBytesThanItsBudgetAtOnce) {
  LargeCalls calls(/*most_running=*/1, /*most_bytes=*/100);
  ASSERT_THAT(calls.Enter(70, kNever), IsOk());

  EXPECT_THAT(calls.Enter(31, kNever), StatusIs(StatusCode::kResourceExhausted, _));
}

}  // namespace
}  // namespace furrow
