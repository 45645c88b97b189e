#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "engine/data/files/blocks.h"
#include "engine/data/files/header.h"
#include "engine/data/files/sheet.h"

namespace furrow::files {

// Takes a file's rows a batch at a time. It may stop the reading with an error.
using SheetVisitor = std::function<absl::Status(const Sheet&)>;

// Reads a text table of any length in bounded memory, as OpenSheet reads a whole one. `text` gives
// UTF-8. Every batch has the same columns. A last line that is cut short is left out, and the
// result is its number.
absl::StatusOr<std::optional<uint32_t>> StreamSheets(const std::string& file, const NextBlock& text,
                                                     const KnownNames& known,
                                                     const SheetVisitor& visit, Notes& notes);

}  // namespace furrow::files
