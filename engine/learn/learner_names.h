#pragma once

#include <string_view>
#include <vector>

namespace furrow {

// Those that MakeLearner knows. "auto", which chooses among them, is not one.
std::vector<std::string_view> LearnerNames();

}  // namespace furrow
