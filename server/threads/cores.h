#pragma once

#include <filesystem>
#include <optional>

namespace furrow {

// The CPU quota of this process's control group, v1 or v2, in cores: the lowest of its own and
// those above it. `root` stands for "/".
std::optional<double> CpuQuota(const std::filesystem::path& root);

// How many threads can be busy at once: the cores that this process may run on, or its quota,
// rounded up. More would only be throttled.
size_t UsableCores(const std::filesystem::path& root = "/");

}  // namespace furrow
