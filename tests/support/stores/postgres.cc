#include "tests/support/stores/postgres.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>
#include <utility>

#include "engine/data/text.h"
#include "server/store/digest.h"
#include "server/store/sql/connection.h"
#include "tests/support/await.h"
#include "tests/support/matchers.h"

namespace furrow {
namespace {

// PostgreSQL refuses to run as root.
constexpr uid_t kNobody = 65534;

// Below the ports that the system gives to outgoing connections and to servers that ask for any, so
// that nothing takes it while the server is down.
int FreePort() {
  while (true) {
    const int port = 20000 + std::stoi(RandomHex(4), nullptr, 16) % 12000;
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    const bool free = bind(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    close(probe);
    if (free) return port;
  }
}

}  // namespace

Postgres::Postgres() : password_(RandomHex(24)), port_(FreePort()) {
  const std::string password_file = folder_.Write("password", password_);
  if (geteuid() == 0 && chown(folder_.path().c_str(), kNobody, kNobody) != 0) {
    throw std::runtime_error("cannot give the folder to nobody");
  }
  // Its locale sorts "a-b" after "aa", unlike bytes, as most real databases' do.
  Run("initdb", {"--no-sync", "--username=farm", "--auth=scram-sha-256", "--encoding=UTF8",
                 "--locale-provider=icu", "--icu-locale=en-u-ka-shifted", "--locale=C",
                 "--pwfile=" + password_file, folder_.path() / "data"});
  Start();
}

std::string Postgres::url() const {
  return Format("postgresql://farm:%s@127.0.0.1:%d/postgres", password_, port_);
}

pid_t Postgres::Launch(const std::string& program, std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), FURROW_POSTGRES_BIN "/" + program);
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  const std::string log = folder_.path() / "log";
  const pid_t pid = fork();
  if (pid != 0) return pid;
  const bool ready = (geteuid() != 0 || (setgid(kNobody) == 0 && setuid(kNobody) == 0)) &&
                     chdir(folder_.path().c_str()) == 0;
  prctl(PR_SET_PDEATHSIG, SIGQUIT);
  const int output = open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  char* no_variables = nullptr;
  if (ready) execve(words[0], words.data(), &no_variables);
  _exit(127);
}

void Postgres::Run(const std::string& program, std::vector<std::string> arguments) const {
  int status = 0;
  waitpid(Launch(program, std::move(arguments)), &status, 0);
  if (status == 0) return;
  throw std::runtime_error(Format("%s/%s failed; ./dev test installs it. %s", FURROW_POSTGRES_BIN,
                                  program, Contents(folder_.path() / "log")));
}

void Postgres::Start() {
  pid_ = Launch("postgres", {"-D", folder_.path() / "data", "-p", std::to_string(port_), "-h",
                             "127.0.0.1", "-k", "", "-F", "-c", "shared_buffers=16MB"});
  const sql::Backend backend = Must(sql::PostgresBackend(url()));
  Await("PostgreSQL to answer", [&] { return backend.connect().ok(); });
}

void Postgres::Crash() {
  if (pid_ == 0) return;
  kill(pid_, SIGQUIT);
  waitpid(std::exchange(pid_, 0), nullptr, 0);
}

void Postgres::Restore(const std::string& sql) {
  Run("psql", {"--set=ON_ERROR_STOP=1", "--file=" + folder_.Write("restore.sql", sql), url()});
}

}  // namespace furrow
