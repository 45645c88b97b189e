#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "engine/data/files/grid.h"
#include "engine/data/files/sheet.h"

// What is particular to the exports of weather services and loggers.
namespace furrow::files {

// Whether the text is a daily file of NOAA's US Climate Reference Network (product daily01).
bool IsUscrn(std::string_view text);

// Fills in the columns and data rows of such a file, from a grid that was split at spaces.
absl::Status LayOutUscrn(Sheet& sheet);

// The latitude and longitude in a preamble like Met Éireann's; empty if there are none.
std::vector<Constant> CoordinatesAbove(const Grid& grid, size_t header);

// Whether a TOA5 processing row names means, totals or extremes. A Campbell logger stamps those
// with the end of their interval.
bool SummarizesIntervals(const Grid& grid, size_t row);

}  // namespace furrow::files
