#include "server/metrics/process_metrics.h"

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <fstream>

#include "absl/strings/str_split.h"
#include "server/metrics/families.h"

namespace furrow {
namespace {

const std::chrono::duration<double> kStartTime =
    std::chrono::system_clock::now().time_since_epoch();

double OpenFiles() {
  std::error_code error;
  double count = 0;
  for (std::filesystem::directory_iterator file("/proc/self/fd", error), end; !error && file != end;
       file.increment(error)) {
    ++count;
  }
  return count;
}

}  // namespace

std::vector<prometheus::MetricFamily> ProcessMetrics() {
  std::string stat;
  std::getline(std::ifstream("/proc/self/stat"), stat);
  // Numbered as in proc(5). The second field, the program's name, may hold spaces.
  const std::vector<std::string> after_name =
      absl::StrSplit(stat.substr(stat.rfind(')') + 1), ' ', absl::SkipEmpty());
  const auto field = [&](size_t number) { return std::stod(after_name.at(number - 3)); };
  // A process that has run out of descriptors cannot read the file.
  if (after_name.empty()) return {};
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);

  Families families;
  const auto gauge = [&](const std::string& name, const std::string& help, double value) {
    families.Gauge(name, help).Add({}).Set(value);
  };
  families.Counter("process_cpu_seconds_total", "CPU time of the service, without its jobs.")
      .Add({})
      .Increment((field(14) + field(15)) / sysconf(_SC_CLK_TCK));
  gauge("process_threads", "Threads.", field(20));
  gauge("process_virtual_memory_bytes", "Virtual memory.", field(23));
  gauge("process_resident_memory_bytes", "Resident memory.", field(24) * sysconf(_SC_PAGESIZE));
  gauge("process_open_fds", "Open file descriptors.", OpenFiles());
  gauge("process_max_fds", "The limit on file descriptors.", files.rlim_cur);
  gauge("process_start_time_seconds", "When the process started, since 1970.", kStartTime.count());
  return families.registry.Collect();
}

}  // namespace furrow
