#include <unistd.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <map>

#include "clients/cli/commands.h"
#include "clients/cli/output.h"

namespace furrow {
namespace {

constexpr char kTaskHelp[] = "traction, fuel, soil-temperature, soil-properties or table";
constexpr char kRefHelp[] = "NAME, NAME@VERSION, NAME@ALIAS, or a .furrow file";

template <typename Enum>
void AddChoice(CLI::App& command, const std::string& flag, Enum& value,
               const std::map<std::string, Enum>& choices, const std::string& help) {
  const auto choose = [&value, choices](const std::string& name) { value = choices.at(name); };
  command.add_option_function<std::string>(flag, choose, help)->check(CLI::IsMember(choices));
}

// Each use of the flag takes one value, so that it cannot swallow the files after it.
CLI::Option* AddRepeated(CLI::App& command, const std::string& flag,
                         std::vector<std::string>& values, const std::string& form,
                         const std::string& help) {
  return command.add_option(flag, values, help)->allow_extra_args(false)->type_name(form);
}

void AddFormat(CLI::App& command, OutputFormat& format) {
  using enum OutputFormat;
  AddChoice(command, "--format", format, {{"table", kTable}, {"csv", kCsv}, {"json", kJson}},
            "Default: table on a terminal, else csv");
}

void AddModelsFolder(CLI::App& command, std::string& folder) {
  command.add_option("--models", folder, "A folder of NAME/VERSION.furrow files")
      ->type_name("DIR")
      ->envname("FURROW_MODELS");
}

void AddServiceFlags(CLI::App& command, ServiceFlags& flags) {
  command
      .add_option("--server", flags.server,
                  "A running service; without it, one runs in this process")
      ->type_name("HOST:PORT")
      ->envname("FURROW_SERVER");
  AddModelsFolder(command, flags.models);
}

void AddReadFlags(CLI::App& command, ReadOptions& read) {
  AddRepeated(command, "--map", read.maps, "'HEADER=NAME[:UNIT]'", "Reads a column under our name");
  AddRepeated(command, "--set", read.sets, "NAME=VALUE", "Gives every row a value");
  AddChoice(command, "--date-order", read.date_order,
            {{"dmy", DateOrder::kDayFirst}, {"mdy", DateOrder::kMonthFirst}},
            "For dates such as 03/04/2024");
  AddChoice(command, "--decimal", read.decimal,
            {{"point", DecimalMark::kPoint}, {"comma", DecimalMark::kComma}},
            "For numbers such as 1,234");
  command.add_option("--sheet", read.sheet, "The sheet of an xlsx file")->type_name("NAME");
}

CLI::App* AddServe(CLI::App& app, ServeFlags& flags) {
  CLI::App* command = app.add_subcommand("serve", "Run the service");
  command->add_option("--listen", flags.listen, "For gRPC; loopback only")
      ->type_name("HOST:PORT")
      ->envname("FURROW_LISTEN")
      ->capture_default_str();
  command->add_option("--metrics", flags.metrics, "For Prometheus; loopback only, or off")
      ->type_name("HOST:PORT")
      ->envname("FURROW_METRICS")
      ->capture_default_str();
  AddModelsFolder(*command, flags.models);
  AddRepeated(*command, "--metrics-models", flags.metrics_models, "NAME,...",
              "Mounted models that metrics may name; the rest count as custom")
      ->delimiter(',')
      ->envname("FURROW_METRICS_MODELS");
  command->add_option("--log-level", flags.log_level, "debug logs every call")
      ->check(CLI::IsMember({"debug", "info", "warn", "error"}))
      ->envname("FURROW_LOG_LEVEL")
      ->capture_default_str();
  return command;
}

CLI::App* AddPredict(CLI::App& app, PredictFlags& flags) {
  CLI::App* command = app.add_subcommand("predict", "Predict the rows of files");
  command->add_option("task", flags.task, kTaskHelp)->required();
  command->add_option("files", flags.files,
                      "Tables, station exports or JSON requests; - for standard input. With none, "
                      "--set makes one row");
  command->add_option("--model", flags.model, kRefHelp)->type_name("REF");
  command->add_flag("--allow-partial", flags.allow_partial,
                    "Answer the good rows and mark the bad");
  AddReadFlags(*command, flags.read);
  return command;
}

CLI::App* AddTrain(CLI::App& app, TrainFlags& flags) {
  CLI::App* command = app.add_subcommand("train", "Train a model on files");
  command->add_option("task", flags.task, kTaskHelp)->required();
  command->add_option("files", flags.files, "Tables or station exports")->required();
  command->add_option("--output", flags.output, "The .furrow file to write")
      ->type_name("FILE")
      ->required();
  command->add_option("--spec", flags.spec, "A TrainingSpec as JSON")->type_name("FILE");
  AddRepeated(*command, "--target", flags.targets, "COL", "A column to predict");
  AddRepeated(*command, "--ignore", flags.ignore, "COL", "A column to leave out");
  command->add_option("--learner", flags.learner, "auto, linear, network, xgboost or none");
  AddRepeated(*command, "--option", flags.options, "KEY=VALUE", "An option of the learner");
  CLI::Option* group =
      command->add_option("--group", flags.group, "Hold out together the rows that share COL");
  CLI::Option* time = command->add_option("--time", flags.time, "Hold out the latest fifth by COL");
  CLI::Option* folds =
      command->add_option("--folds", flags.folds, "Hold out each value of COL in turn");
  for (CLI::Option* option : {group, time, folds}) option->type_name("COL");
  group->excludes(time, folds);
  time->excludes(folds);
  command->add_option("--seed", flags.seed, "Default: 1");
  AddReadFlags(*command, flags.read);
  return command;
}

int Main(int argc, char** argv) {
  CLI::App app("Predicts traction, fuel use, soil temperature and soil properties.", "furrow");
  app.set_version_flag("--version", FURROW_VERSION);
  app.require_subcommand(1);

  ServeFlags serve_flags;
  PredictFlags predict_flags;
  TrainFlags train_flags;
  ServiceFlags service;
  std::string ref;
  OutputFormat format = isatty(STDOUT_FILENO) != 0 ? OutputFormat::kTable : OutputFormat::kCsv;

  CLI::App* serve = AddServe(app, serve_flags);
  CLI::App* predict = AddPredict(app, predict_flags);
  CLI::App* train = AddTrain(app, train_flags);
  CLI::App* models = app.add_subcommand("models", "Look at models")->require_subcommand(1);
  CLI::App* list = models->add_subcommand("list", "List every version");
  CLI::App* show = models->add_subcommand("show", "Show a model's scores, limits and data credit");
  show->add_option("ref", ref, kRefHelp)->required();
  for (CLI::App* command : {predict, list, show}) AddServiceFlags(*command, service);
  for (CLI::App* command : {predict, train, list, show}) AddFormat(*command, format);
  CLI11_PARSE(app, argc, argv);

  // A model's report is no table, so it stays readable in a pipe unless a format is asked for.
  const auto report_format = [&](const CLI::App* command) {
    return command->count("--format") > 0 ? format : OutputFormat::kTable;
  };
  absl::Status status;
  if (serve->parsed()) status = RunServe(serve_flags);
  if (predict->parsed()) status = RunPredict(predict_flags, service, format);
  if (train->parsed()) status = RunTrain(train_flags, report_format(train));
  if (list->parsed()) status = RunModelsList(service, format);
  if (show->parsed()) status = RunModelsShow(ref, service, report_format(show));
  if (!std::cout.flush()) status.Update(absl::DataLossError("cannot write to standard output"));
  if (!status.ok()) Tell("error", std::string(status.message()));
  return status.ok() ? 0 : 1;
}

}  // namespace
}  // namespace furrow

int main(int argc, char** argv) { return furrow::Main(argc, argv); }
