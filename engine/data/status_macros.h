#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Early returns for absl::Status and absl::StatusOr, which Abseil does not ship.

#define RETURN_IF_ERROR(expression)                                         \
  do {                                                                      \
    if (absl::Status returned_status = (expression); !returned_status.ok()) \
      return returned_status;                                               \
  } while (false)

#define FURROW_JOIN_TOKENS(a, b) a##b
#define FURROW_RESULT_NAME(line) FURROW_JOIN_TOKENS(result_on_line_, line)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define ASSIGN_OR_RETURN(target, expression)                                            \
  auto FURROW_RESULT_NAME(__LINE__) = (expression);                                     \
  if (!FURROW_RESULT_NAME(__LINE__).ok()) return FURROW_RESULT_NAME(__LINE__).status(); \
  target = *std::move(FURROW_RESULT_NAME(__LINE__))
// NOLINTEND(bugprone-macro-parentheses)
