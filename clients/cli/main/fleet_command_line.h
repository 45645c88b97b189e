#pragma once

#include "clients/cli/commands/fleet_commands.h"
#include "clients/cli/main/flags.h"

namespace furrow {

// Declares the commands under `fleet`, and holds their flags.
class FleetCommandLine {
 public:
  void AddTo(ClientAdder add_client);

 private:
  using Run = absl::Status(const FleetFlags&, const ManageFlags&);

  CLI::App& Add(const std::string& name, const std::string& help, Output output, Run* run);
  CLI::App& AddNamed(const std::string& name, const std::string& help, Output output, Run* run);
  void AddIngest();
  void AddBridgeFlags(CLI::App& command);
  void AddBrokerAccess(CLI::App& command);
  void AddSetup();
  void AddJobFilters(CLI::App& command);
  void AddResults();
  void AddUpkeep();

  ClientAdder add_client_;
  std::string fleet_;
  FleetFlags flags_;
};

}  // namespace furrow
