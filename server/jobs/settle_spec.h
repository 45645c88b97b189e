#pragma once

#include <string_view>

#include "furrow/v1/training_spec.pb.h"
#include "server/registry/registry.h"

namespace furrow {

// Refuses what can be refused without reading the dataset's rows. In the spec that it returns,
// `start_from` is the version that it means to `owner` now.
absl::StatusOr<v1::TrainingSpec> SettleSpec(const Registry& registry, std::string_view owner,
                                            const DatasetRecord& dataset, v1::TrainingSpec spec);

}  // namespace furrow
