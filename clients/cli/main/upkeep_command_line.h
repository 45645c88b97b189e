#pragma once

#include "clients/cli/commands/upkeep_commands.h"
#include "clients/cli/main/flags.h"

namespace furrow {

// Declares the commands for corrections, rollouts, retraining and owners, and holds their flags.
class UpkeepCommandLine {
 public:
  // Each takes what adds a command under `datasets`, `models` or `owners`.
  void AddCorrections(const ClientAdder& add);
  void AddRollouts(const ClientAdder& add);
  void AddRetraining(const ClientAdder& add);
  void AddErasure(const ClientAdder& add);

 private:
  // Adds a command whose first argument, `what`, becomes its subject.
  CLI::App& AddAbout(const ClientAdder& add, const std::string& name, const std::string& help,
                     Output output, const ClientAction& run, const std::string& what,
                     const std::string& what_help);

  std::string subject_;
  std::optional<size_t> row_limit_;
  RemovalFlags removal_;
  RolloutFlags rollout_;
  RetrainingFlags retraining_;
  bool confirmed_ = false;
};

}  // namespace furrow
