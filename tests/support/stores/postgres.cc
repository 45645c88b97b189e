#include "tests/support/stores/postgres.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "absl/strings/ascii.h"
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

void AwaitAnswer(const std::string& url) {
  const sql::Backend backend = Must(sql::PostgresBackend(url + "?target_session_attrs=any"));
  Await("PostgreSQL to answer", [&] { return Must(backend.connect())->Run("SELECT 1").ok(); });
}

// 0 if it is gone. The name in /proc/PID/status has its line breaks escaped.
pid_t ParentOf(const std::filesystem::path& process) {
  std::ifstream status(process / "status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:")) return std::stoi(line.substr(5));
  }
  return 0;
}

}  // namespace

Postgres::Postgres() : Postgres(RandomHex(24)) {}

Postgres::Postgres(std::string password) : password_(std::move(password)), port_(FreePort()) {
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

Postgres::~Postgres() {
  if (pooler_pid_ != 0) {
    kill(pooler_pid_, SIGKILL);
    waitpid(pooler_pid_, nullptr, 0);
  }
  Crash();
}

std::string Postgres::UrlAt(int port) const {
  return Format("postgresql://farm:%s@127.0.0.1:%d/postgres", password_, port);
}

pid_t Postgres::Launch(const std::string& program, std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), std::filesystem::path(FURROW_POSTGRES_BIN) / program);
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
  AwaitAnswer(url());
}

// Each of the server's children leads a process group of its own.
void Postgres::SignalChildren(int signal) const {
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    const std::string name = process.path().filename();
    if (absl::ascii_isdigit(name[0]) && ParentOf(process) == pid_) kill(std::stoi(name), signal);
  }
}

void Postgres::Freeze() const {
  kill(pid_, SIGSTOP);
  waitpid(pid_, nullptr, WUNTRACED);  // so that it starts no more children
  SignalChildren(SIGSTOP);
}

void Postgres::Thaw() const {
  SignalChildren(SIGCONT);
  kill(pid_, SIGCONT);
}

void Postgres::RestartAsStandby() {
  kill(pid_, SIGINT);
  waitpid(pid_, nullptr, 0);
  folder_.Write("data/standby.signal", "");
  Start();
}

std::string Postgres::StartPooler() {
  constexpr char kProgram[] = "/usr/sbin/pgbouncer";
  if (access(kProgram, X_OK) != 0) throw std::runtime_error("./dev test installs pgbouncer");
  const int port = FreePort();
  const std::string users = folder_.Write("users", Format("\"farm\" \"%s\"\n", password_));
  const std::string settings = Format(
      "[databases]\npostgres = host=127.0.0.1 port=%d\n"
      "[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %d\nunix_socket_dir =\n"
      "auth_type = scram-sha-256\nauth_file = %s\npool_mode = transaction\ndefault_pool_size = 1\n",
      port_, port, users);
  pooler_pid_ = Launch(kProgram, {folder_.Write("pgbouncer.ini", settings)});
  AwaitAnswer(UrlAt(port));
  return UrlAt(port);
}

void Postgres::Crash() {
  if (pid_ == 0) return;
  Thaw();
  kill(pid_, SIGQUIT);
  waitpid(std::exchange(pid_, 0), nullptr, 0);
}

void Postgres::Restore(const std::string& sql) {
  Run("psql", {"--set=ON_ERROR_STOP=1", "--file=" + folder_.Write("restore.sql", sql), url()});
}

std::string Postgres::Dump() const {
  const std::string file = folder_.path() / "dump.sql";
  Run("pg_dump", {"--no-sync", "--file=" + file, url()});
  return Contents(file);
}

}  // namespace furrow
