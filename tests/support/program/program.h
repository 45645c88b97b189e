#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/support/paths.h"

namespace furrow {

struct Outcome {
  int exit_code = -1;  // -1 after a signal
  std::string out;
  std::string err;

  // The cells of one CSV column of `out`, for output without quoted cells.
  std::vector<std::string> Column(const std::string& name) const;
};

// The real program, in a process of its own with an empty environment but for `environment`.
class Program {
 public:
  explicit Program(const std::vector<std::string>& arguments,
                   const std::vector<std::string>& environment = {});
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  // Waits for the standard output to hold `text`, and returns all that was written so far.
  Outcome AwaitOutput(const std::string& text) const;

  // The same for the standard error.
  Outcome AwaitLog(const std::string& text) const;

  pid_t pid() const { return pid_; }
  void Signal(int signal) const;
  Outcome Wait();

 private:
  Outcome AwaitIn(const std::string& file, const std::string& text) const;

  ScratchFolder folder_;
  pid_t pid_ = 0;
};

inline Outcome RunFurrow(const std::vector<std::string>& arguments) {
  return Program(arguments).Wait();
}

std::string WordAfter(const std::string& text, const std::string& start);
std::string HttpGet(const std::string& url);

inline std::string Example(const std::string& name) {
  return SourcePath("clients/examples/" + name);
}

}  // namespace furrow
