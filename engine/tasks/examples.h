#pragma once

#include <string>
#include <vector>

#include "engine/data/quantity.h"
#include "engine/data/table.h"

namespace furrow {

// Columns for a table of made-up rows.

inline Column Numbers(const Quantity& quantity, std::vector<double> cells) {
  return {std::string(quantity.name), std::move(cells)};
}

inline Column Texts(const Quantity& quantity, std::vector<std::string> cells) {
  return {std::string(quantity.name), std::move(cells)};
}

inline Table TableOf(size_t rows, std::vector<Column> columns) {
  Table table(rows);
  for (Column& column : columns) table.Put(std::move(column));
  return table;
}

}  // namespace furrow
