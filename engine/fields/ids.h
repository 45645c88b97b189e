#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/fields/collector.h"

namespace furrow::fields {

struct Identified {
  Feature* feature = nullptr;
  std::string id;
  std::optional<PropertyKey> key;  // none if the id was made from its position
};

// An id for each feature, in their order, by the rules in docs/reference/field-boundaries.md.
absl::StatusOr<std::vector<Identified>> ChooseIds(std::span<Layer> layers,
                                                  const std::string& id_property, NoteList& notes);

}  // namespace furrow::fields
