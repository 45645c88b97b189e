#pragma once

#include <functional>

#include "engine/data/table.h"
#include "server/store/datasets.h"

namespace furrow {

// These read the dataset as its record has it, whatever has been appended or removed since.

// From the segment that starts at `first_row` on. Segments hold the removed rows too.
absl::Status ForEachSegment(DatasetStore& store, const DatasetRecord& dataset, size_t first_row,
                            const std::function<absl::Status(const Segment&)>& visit);

absl::StatusOr<Table> ReadSegment(DatasetStore& store, const DatasetRecord& dataset,
                                  const Segment& segment);

// Some of a segment's rows, and their places in the dataset.
using PartVisitor = std::function<absl::Status(const Table& part, std::span<const size_t> rows)>;

// The rows that have not been removed.
absl::Status ForEachLivePart(DatasetStore& store, const DatasetRecord& dataset,
                             const PartVisitor& visit);

// The given rows, which must rise, whether removed or not. It reads only their segments.
absl::Status ForEachPartOf(DatasetStore& store, const DatasetRecord& dataset,
                           std::span<const size_t> rows, const PartVisitor& visit);

// What a visitor of parts returns when it has seen enough. The scan then ends with OK.
absl::Status EndOfScan();

// The first `count` rows from `first_row` on that have not been removed, or as many as there are.
absl::StatusOr<std::vector<size_t>> NextLiveRows(DatasetStore& store, const DatasetRecord& dataset,
                                                 size_t first_row, size_t count);

// The last two leave out the columns that have no value, once any row has been removed.

// A series comes by site and then by date, in whatever order its days were appended.
absl::StatusOr<Table> ReadDataset(DatasetStore& store, const DatasetRecord& dataset);

// As CSV, a piece at a time, in the order in which the rows were added.
absl::Status WriteDatasetCsv(DatasetStore& store, const DatasetRecord& dataset,
                             const std::function<absl::Status(std::string_view)>& write);

}  // namespace furrow
