#pragma once

#include <span>
#include <vector>

#include "server/datasets/append.h"

namespace furrow {

struct Pairing {
  std::vector<size_t> fresh;     // rows of the upload
  std::vector<size_t> replaced;  // rows of the dataset
};

// Finds what the rows `keyless` of an upload replace, by their id. Several rows may share one, as
// the layers of a soil core do. Those that the dataset has as they are stay; the others are refused
// unless the upload has as many rows with that id as the dataset, or replaces none of them.
absl::StatusOr<Pairing> PairById(DatasetStore& store, const Task& task,
                                 const DatasetRecord& dataset, const NewRows& upload,
                                 std::span<const size_t> keyless);

}  // namespace furrow
