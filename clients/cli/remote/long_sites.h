#pragma once

#include "absl/functional/function_ref.h"
#include "engine/tasks/results.h"

namespace furrow {

// Whether a row has more days than one call can answer, as a station's whole record may.
bool IsLongSite(const Rows& rows, size_t row);

// Asks for such a site some decades at a time, each with the years before it as history.
absl::StatusOr<Results> PredictLongSite(
    const Rows& rows, size_t row, absl::FunctionRef<absl::StatusOr<Results>(const Rows&)> ask);

}  // namespace furrow
