#include "clients/cli/main/upkeep_command_line.h"

namespace furrow {

CLI::App& UpkeepCommandLine::AddAbout(const ClientAdder& add, const std::string& name,
                                      const std::string& help, Output output,
                                      const ClientAction& run, const std::string& what,
                                      const std::string& what_help) {
  CLI::App& command = add(name, help, output, [this, run](ManageFlags common) {
    common.subject = subject_;
    return run(common);
  });
  command.add_option(what, subject_, what_help)->required();
  return command;
}

void UpkeepCommandLine::AddCorrections(const ClientAdder& add) {
  const std::string name = "The dataset's name";
  AddAbout(add, "rows", "List a dataset's rows, with their numbers", Output::kRows,
           std::bind_front(RunDatasetsRows, std::cref(row_limit_)), "name", name)
      .add_option("--limit", row_limit_, "Only the first N")
      ->type_name("N")
      ->check(WholeFromOne());
  AddAbout(add, "uploads", "List what added rows to a dataset, the latest first", Output::kRows,
           RunDatasetsUploads, "name", name);

  CLI::App& remove =
      AddAbout(add, "remove", "Remove rows, or undo an upload", Output::kReport,
               std::bind_front(RunDatasetsRemove, std::cref(removal_)), "name", name);
  CLI::Option* files = remove.add_option(
      "files", removal_.files, "Tables with the keys of the rows to remove; - for standard input");
  CLI::Option* rows =
      AddRowNumbers(remove, "--row", removal_.rows, "A row, as `datasets rows` numbers it");
  remove
      .add_option("--upload", removal_.upload, "Undo this upload, as `datasets uploads` lists it")
      ->type_name("ID")
      ->excludes(files, rows);
  rows->excludes(files);
  AddTableFlags(remove, removal_.read);
}

void UpkeepCommandLine::AddRollouts(const ClientAdder& add) {
  const auto add_start = [&](const std::string& name, const std::string& help) -> CLI::App& {
    CLI::App& command = AddAbout(add, name, help, Output::kReport,
                                 std::bind_front(RunStartRollout, name, std::cref(rollout_)), "ref",
                                 "The candidate, as NAME@VERSION or NAME@ALIAS");
    command.add_option("--alias", rollout_.alias, "Whose calls it sees; default: default");
    return command;
  };
  add_start("shadow", "Try a version on an alias's calls, without answering any");
  CLI::App& canary = add_start("canary", "Let a version answer a share of an alias's calls");
  canary.add_option("--percent", rollout_.percent, "Its share: above 0, and up to 100")
      ->type_name("N")
      ->required();
  canary
      .add_option(
          "--sticky-by", rollout_.sticky_by,
          "What keeps to one version; default: machine for fuel, site for soil, else caller")
      ->check(CLI::IsMember({"machine", "site", "caller"}));

  CLI::App& rollout = AddAbout(
      add, "rollout", "Compare a shadow or canary with the serving version", Output::kReport,
      std::bind_front(RunModelsRollout, std::cref(rollout_)), "name", "The model's name");
  rollout.add_flag("--stop", rollout_.stop, "End it first, and leave the alias where it is");
  AddUnits(rollout, rollout_.units);
}

void UpkeepCommandLine::AddRetraining(const ClientAdder& add) {
  CLI::App& command =
      AddAbout(add, "retrain", "Have a model follow a dataset; with no flags, show what it follows",
               Output::kReport, std::bind_front(RunModelsRetrain, std::cref(retraining_)), "name",
               "The model's name");
  CLI::Option* dataset =
      command.add_option("--dataset", retraining_.dataset, "The rows to train on")
          ->type_name("NAME");
  CLI::Option* every = command
                           .add_option("--every-rows", retraining_.every_rows,
                                       "Train after so many rows were added, replaced or removed")
                           ->type_name("N")
                           ->check(WholeFromOne());
  dataset->needs(every);
  every->needs(dataset);
  command
      .add_option("--spec", retraining_.spec,
                  "A TrainingSpec as JSON; default: that of the serving version")
      ->type_name("FILE")
      ->needs(dataset);
  command.add_flag("--stop", retraining_.stop, "Follow no dataset")->excludes(dataset);
}

void UpkeepCommandLine::AddErasure(const ClientAdder& add) {
  AddAbout(add, "erase", "Remove all that an owner has stored, for good", Output::kReport,
           std::bind_front(RunOwnersErase, std::cref(confirmed_)), "owner", "Such as north")
      .add_flag("--yes", confirmed_, "Without this, nothing is erased");
}

}  // namespace furrow
