#pragma once

#include <string>

#include "server/datasets/remove.h"

namespace furrow {

// Such as "7-3fa9c1". The letters keep it from naming an upload of any other dataset.
std::string UploadId(const DatasetRecord& dataset, int64_t number);

// Removes what is left of an upload's rows, and brings back those that it replaced, under their old
// numbers. FAILED_PRECONDITION if a later change is in the way. Undoing it again changes nothing.
absl::StatusOr<Removed> UndoUpload(DatasetStore& store, const DatasetRecord& dataset,
                                   const std::string& upload_id);

}  // namespace furrow
