#pragma once

#include <span>
#include <string>

namespace furrow {

// One line of CSV, with its line break. A cell that a spreadsheet would run as a formula gets an
// apostrophe before it.
std::string CsvLine(std::span<const std::string> cells);

}  // namespace furrow
