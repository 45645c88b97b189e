#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "engine/data/files/mapping.h"
#include "engine/data/files/part.h"
#include "engine/data/files/read.h"
#include "engine/data/files/sheet.h"

namespace furrow::files {

// Turns a sheet's text into numbers, choices and dates. `file` goes into the rows' origins.
absl::StatusOr<Part> ReadColumns(const Sheet& sheet, std::span<const Binding> bindings,
                                 uint32_t file, const ReadOptions& options, Notes& notes);

// A column with the value of a --set in every row.
absl::StatusOr<Column> ReadSetting(const Setting& setting, size_t rows, const ReadOptions& options,
                                   Notes& notes);

}  // namespace furrow::files
