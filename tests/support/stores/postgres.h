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
  Postgres(const Postgres&) = delete;
  Postgres& operator=(const Postgres&) = delete;
  ~Postgres() { Crash(); }

  const std::string& password() const { return password_; }
  std::string url() const;

  // Stops it with no checkpoint and no farewell to its clients.
  void Crash();
  // On the same port. Returns once it answers.
  void Start();

  // Runs a file of SQL through psql.
  void Restore(const std::string& sql);

 private:
  pid_t Launch(const std::string& program, std::vector<std::string> arguments) const;
  void Run(const std::string& program, std::vector<std::string> arguments) const;

  ScratchFolder folder_;
  std::string password_;
  int port_;
  pid_t pid_ = 0;
};

}  // namespace furrow
