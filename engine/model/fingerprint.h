#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/data/table.h"

namespace furrow {

// A hash of each line's content in the given columns. It does not depend on their order, nor on a
// column in which the line has no value. Fingerprints are stored for good, so this must never
// change: it is the sum, over a line's present cells, of SplitMix64's finalizer applied to the
// 64-bit FNV-1a hash of the column's name, a zero byte, and the cell's text or its number's eight
// bytes, lowest first.
std::vector<uint64_t> Fingerprints(std::span<const Column* const> columns, size_t lines);

}  // namespace furrow
