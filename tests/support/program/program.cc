#include "tests/support/program/program.h"

#include <curl/curl.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <stdexcept>
#include <thread>
#include <utility>

#include "absl/strings/str_split.h"
#include "server/jobs/c_strings.h"

namespace furrow {

std::string WordAfter(const std::string& text, const std::string& start) {
  const size_t from = text.find(start) + start.size();
  return text.substr(from, text.find_first_of(" \n", from) - from);
}

std::string HttpGet(const std::string& url) {
  std::string body;
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  const curl_write_callback append = [](char* bytes, size_t /*one*/, size_t count, void* into) {
    static_cast<std::string*>(into)->append(bytes, count);
    return count;
  };
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_PROXY, "");
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &body);
  EXPECT_EQ(curl_easy_perform(curl.get()), CURLE_OK);
  return body;
}

std::vector<std::string> Outcome::Column(const std::string& name) const {
  const std::vector<std::string> lines = absl::StrSplit(out, '\n', absl::SkipEmpty());
  const std::vector<std::string> header = absl::StrSplit(lines.at(0), ',');
  const size_t index = std::ranges::find(header, name) - header.begin();
  std::vector<std::string> cells;
  for (size_t i = 1; i < lines.size(); ++i) {
    cells.push_back(std::vector<std::string>(absl::StrSplit(lines[i], ',')).at(index));
  }
  return cells;
}

Program::Program(const std::vector<std::string>& arguments,
                 const std::vector<std::string>& environment) {
  std::vector<std::string> words = {FURROW_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<std::string> variables = environment;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, folder_.Write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 2, folder_.Write("err", "").c_str(), O_WRONLY, 0);
  const int error = posix_spawn(&pid_, FURROW_PROGRAM, &actions, nullptr, Pointers(words).data(),
                                Pointers(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " FURROW_PROGRAM);
}

Program::~Program() {
  if (pid_ == 0) return;
  Signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

Outcome Program::AwaitOutput(const std::string& text) const { return AwaitIn("out", text); }

Outcome Program::AwaitLog(const std::string& text) const { return AwaitIn("err", text); }

Outcome Program::AwaitIn(const std::string& file, const std::string& text) const {
  constexpr int kMostLooks = 6000;
  siginfo_t end{};
  for (int look = 0; look < kMostLooks && end.si_pid == 0; ++look) {
    waitid(P_PID, pid_, &end, WEXITED | WNOHANG | WNOWAIT);
    if (Contents(folder_.path() / file).find(text) != std::string::npos) {
      return {0, Contents(folder_.path() / "out"), Contents(folder_.path() / "err")};
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  throw std::runtime_error("the program never wrote " + text + ": " +
                           Contents(folder_.path() / "err"));
}

void Program::Signal(int signal) const {
  if (pid_ != 0) kill(pid_, signal);
}

Outcome Program::Wait() {
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, Contents(folder_.path() / "out"),
          Contents(folder_.path() / "err")};
}

}  // namespace furrow
