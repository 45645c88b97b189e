#pragma once

#include <string>

#include "engine/data/files/text/csv_line.h"
#include "engine/data/table.h"

namespace furrow {

// A cell that is no estimate, as text, with a number by `format_number`. Empty if absent.
inline std::string PlainCell(const Column& column, size_t row,
                             std::string (*format_number)(double)) {
  if (!column.Has(row)) return "";
  if (const auto* numbers = std::get_if<std::vector<double>>(&column.cells)) {
    return format_number((*numbers)[row]);
  }
  const auto* flags = std::get_if<std::vector<Flags>>(&column.cells);
  return flags == nullptr ? column.TextAt(row) : FlagsText((*flags)[row]);
}

}  // namespace furrow
