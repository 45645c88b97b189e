#pragma once

#include "engine/tasks/results.h"

namespace furrow {

// Puts the answers of several calls together.

// Moves the cells that `part` has to the rows of `whole` from `first` on.
void PlaceCells(Table part, size_t first, Table& whole);

void AppendDays(Table part, Table& whole);

// Makes `part` the rows of `whole` from `first` on. Parts must come in order.
void PlaceResults(Results part, size_t first, Results& whole);

// For an error whose call began after so many rows of the whole input, or days of its row.
void MoveError(size_t rows, size_t days, RowReport& report);

}  // namespace furrow
