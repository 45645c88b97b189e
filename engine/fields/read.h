#pragma once

#include <span>

#include "engine/data/files/read.h"
#include "engine/fields/boundary.h"

namespace furrow::fields {

// Of one fleet; docs/reference/field-boundaries.md states the same.
inline constexpr size_t kMaxFields = 20'000;
inline constexpr size_t kMaxFieldPoints = 50'000;  // in one field
inline constexpr size_t kMaxFleetPoints = 2'000'000;

struct BoundarySet {
  std::vector<Boundary> fields;  // at least one, with distinct ids, in the order of the files
  std::vector<std::string> notes;
};

// Reads GeoJSON, ISOXML partfields and shapefiles, zipped or not. `id_property` may be empty.
absl::StatusOr<BoundarySet> ReadBoundaries(std::span<const NamedBytes> files,
                                           const std::string& id_property);

}  // namespace furrow::fields
