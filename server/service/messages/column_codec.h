#pragma once

#include <span>

#include "engine/tasks/results.h"
#include "furrow/v1/columns.pb.h"

namespace furrow {

// Moves rows between tables and packed columns, in both directions and for requests and results
// alike. Nothing here knows any one task.

// Writes the rows from `first` up to `end`, with their days.
void PackRows(const Rows& rows, size_t first, size_t end, v1::ColumnRows* message);

// The caller has checked the counts of rows and days against its limits.
absl::StatusOr<Rows> UnpackRows(const v1::ColumnRows& message);

// INVALID_ARGUMENT if the days are those of an ensemble, which only the outlook takes.
absl::Status CheckNoMembers(const Rows& rows);

// INVALID_ARGUMENT for a column that the schema lacks, or that holds another kind of value.
absl::Status CheckInputColumns(const Rows& rows, const Schema& inputs);

// Takes away the values and days of the rows that have an error.
void ClearFailedRows(Results& results);

// All of the reply but its model. This clears the values of the rows that have an error.
void PackResults(Results& results, v1::ColumnsResponse* message);

absl::StatusOr<Results> UnpackResults(const v1::ColumnsResponse& message);

}  // namespace furrow
