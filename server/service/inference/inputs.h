#pragma once

#include "engine/model/model.h"
#include "inference/inference.pb.h"
#include "server/service/gate/call.h"

namespace furrow {

// A request's tensors are the columns of a flat table, whose lines make rows as a file's do.
struct InputRows {
  Rows rows;
  std::vector<std::vector<size_t>> lines_of_sites;  // only for a series
};

// Checks the shapes against the limits before it reads any element.
absl::StatusOr<InputRows> ReadInputs(const Model& model,
                                     const inference::ModelInferRequest& request, Call& call);

}  // namespace furrow
