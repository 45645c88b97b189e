#include "server/threads/cores.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_split.h"

namespace furrow {
namespace {

namespace fs = std::filesystem;

// Both are in microseconds. No quota is "max" in v2, and -1 in v1.
std::optional<double> QuotaOf(const fs::path& group, bool v2) {
  double quota = 0;
  double period = 0;
  if (v2) {
    std::ifstream(group / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

// By cgroups(7), each line is ID:CONTROLLERS:PATH, with no controllers for v2. A container may have
// its own group mounted as the top one while PATH is still the host's, so the walk goes right up.
std::optional<double> CpuQuota(const fs::path& root) {
  std::optional<double> lowest;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> parts = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (parts.size() != 3) continue;
    const bool v2 = parts[1].empty();
    if (!v2 && ("," + parts[1] + ",").find(",cpu,") == std::string::npos) continue;
    const fs::path mount = root / "sys/fs/cgroup" / (v2 ? "" : "cpu");
    for (fs::path path = fs::path(parts[2]).relative_path();; path = path.parent_path()) {
      const std::optional<double> quota = QuotaOf(mount / path, v2);
      if (quota && (!lowest || quota < lowest)) lowest = quota;
      if (path.empty()) break;
    }
  }
  return lowest;
}

size_t UsableCores(const fs::path& root) {
  cpu_set_t allowed;
  const double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : std::max(1U, std::thread::hardware_concurrency());
  return static_cast<size_t>(std::ceil(std::min(cores, CpuQuota(root).value_or(cores))));
}

}  // namespace furrow
