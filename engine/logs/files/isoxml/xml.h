#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <pugixml.hpp>
#include <string_view>

#include "absl/status/statusor.h"
#include "engine/logs/files/isoxml/export.h"

namespace furrow::logs {

// In the encoding that it declares. One with a DOCTYPE, or past the limits, is refused.
absl::StatusOr<pugi::xml_document> ReadXml(const ExportFile& file);

// Nullopt unless the whole text is the number.
std::optional<int64_t> WholeNumber(std::string_view text, int base = 10);
std::optional<double> DecimalNumber(std::string_view text);

}  // namespace furrow::logs
