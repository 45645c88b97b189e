#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/datasets/find_rows.h"

namespace furrow {

struct Removed {
  DatasetRecord dataset;
  size_t removed = 0;
  size_t restored = 0;
  size_t missing = 0;
  std::vector<std::string> notes;
};

// Removes the rows that `find` gives, all of them or none. It is asked again if another call
// removes rows meanwhile.
absl::StatusOr<Removed> RemoveFound(
    DatasetStore& store, const DatasetRecord& dataset,
    const std::function<absl::StatusOr<FoundRows>(const DatasetRecord&)>& find);

// The dataset as it is now. NOT_FOUND also if another has taken its name.
absl::StatusOr<DatasetRecord> Reread(DatasetStore& store, const DatasetRecord& dataset);

}  // namespace furrow
