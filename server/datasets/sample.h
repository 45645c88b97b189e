#pragma once

#include <functional>
#include <span>
#include <string>

#include "engine/data/table.h"
#include "engine/tasks/task.h"
#include "server/store/datasets.h"

namespace furrow {

// A dataset's sample is one row with a value of each column that has any, which gives the columns'
// names and types.

// For messages, as in "jobs.csv line 7".
using PlaceOfRow = std::function<std::string(size_t row)>;

absl::StatusOr<Table> SampleOf(const DatasetRecord& dataset);

// As it would be without these rows, which must rise. A column that only they had is left empty.
absl::StatusOr<Table> SampleWithout(DatasetStore& store, const DatasetRecord& dataset,
                                    std::span<const size_t> rows);

// Adds the columns of some rows of `table`, or says why they do not go with the dataset's.
absl::Status AddToSample(const Task& task, const DatasetRecord& dataset, const Table& table,
                         std::span<const size_t> rows, const PlaceOfRow& place_of, Table& sample);

// For a series: the same days with and without an id would be two sites.
absl::Status CheckSitesAreNamedAlike(const DatasetRecord& dataset, const Table& sample,
                                     const Table& rows);

// One row without its empty columns.
Table WithoutAbsent(const Table& row);

}  // namespace furrow
