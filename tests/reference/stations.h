#pragma once

#include <string>
#include <vector>

#include "tests/support/paths.h"

namespace furrow {

// The US stations' files, and last a table that gives each station's number its fold.
std::vector<std::string> UnpackStations(const ScratchFolder& folder);

}  // namespace furrow
