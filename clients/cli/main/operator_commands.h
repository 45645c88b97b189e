#pragma once

#include "clients/cli/commands/serve_commands.h"
#include "clients/cli/main/flags.h"

namespace furrow {

// Declares `serve`, `health` and `token`, and holds their flags.
class OperatorCommands {
 public:
  void AddTo(CLI::App& app, Action& chosen);

 private:
  void AddServeFlags(CLI::App& command);
  void AddAccessFlags(CLI::App& command);
  void AddSignOnFlags(CLI::App& command);
  void AddLimitFlags(CLI::App& command);
  void AddWorkFlags(CLI::App& command);
  void AddTokens(CLI::App& parent, Action& chosen);

  ServeFlags serve_;
  ServiceFlags service_;
  TokenFlags token_;
};

}  // namespace furrow
