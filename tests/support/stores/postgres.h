#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tests/support/paths.h"

namespace furrow {

// A real PostgreSQL server with one empty database, on a loopback port and with a password of its
// own. It ends with this object, or with the thread that started it.
class Postgres {
 public:
  Postgres();
  explicit Postgres(std::string password);
  Postgres(const Postgres&) = delete;
  Postgres& operator=(const Postgres&) = delete;
  ~Postgres();

  const std::string& password() const { return password_; }
  int port() const { return port_; }
  std::string url() const { return UrlAt(port_); }

  // Stops it with no checkpoint and no farewell to its clients.
  void Crash();
  // On the same port. Returns once it answers.
  void Start();

  // Stops all its processes with SIGSTOP. Its connections stay open, and new ones are accepted.
  void Freeze() const;
  void Thaw() const;

  // From now on it only reads, and waits for a primary's log.
  void RestartAsStandby();

  // Starts a PgBouncer that lends one session to all its clients, a transaction at a time, and
  // returns its URL.
  std::string StartPooler();

  // Runs a file of SQL through psql.
  void Restore(const std::string& sql);

  // What pg_dump writes.
  std::string Dump() const;

 private:
  std::string UrlAt(int port) const;
  void SignalChildren(int signal) const;
  // A relative `program` is one of PostgreSQL's.
  pid_t Launch(const std::string& program, std::vector<std::string> arguments) const;
  void Run(const std::string& program, std::vector<std::string> arguments) const;

  ScratchFolder folder_;
  std::string password_;
  int port_;
  pid_t pid_ = 0;
  pid_t pooler_pid_ = 0;
};

}  // namespace furrow
