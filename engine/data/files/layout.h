#pragma once

#include "absl/status/status.h"
#include "engine/data/files/header.h"
#include "engine/data/files/sheet.h"

namespace furrow::files {

// A workbook leaves out blank cells, but in text a row of another width has lost or gained one.
enum class Widths { kEqual, kAny };

// Fills in a sheet's columns and data rows from its grid, passing over titles, units and totals.
absl::Status LayOut(Sheet& sheet, const KnownNames& known, Widths widths, Notes& notes);

// Takes the grid's rows from `first` on as data, but for remarks, repeated headers and totals.
void CollectRows(Sheet& sheet, size_t first, Notes& notes);

// Rows may differ from the header by blank cells at their end, but only if they all do.
absl::Status CheckWidths(const Sheet& sheet);

}  // namespace furrow::files
