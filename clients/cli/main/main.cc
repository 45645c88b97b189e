#include <unistd.h>

#include <csignal>
#include <iostream>

#include "clients/cli/io/output.h"
#include "clients/cli/main/flags.h"
#include "clients/cli/main/fleet_command_line.h"
#include "clients/cli/main/operator_commands.h"
#include "clients/cli/main/upkeep_command_line.h"
#include "server/jobs/run_job.h"
#include "server/service/messages/limits.h"

namespace furrow {
namespace {

constexpr char kTaskHelp[] = "traction, fuel, soil-temperature, soil-properties or table";
constexpr char kRefHelp[] = "NAME, NAME@VERSION or NAME@ALIAS";
constexpr char kRefOrFileHelp[] = "NAME, NAME@VERSION, NAME@ALIAS, or a .furrow file";
constexpr char kCsvFileHelp[] = "A new file; default: the standard output";

OutputFormat ReportFormatFor(std::string_view file) {
  if (file == "-" || file.ends_with(".txt")) return OutputFormat::kTable;
  if (file.ends_with(".csv")) return OutputFormat::kCsv;
  return file.ends_with(".json") ? OutputFormat::kJson : OutputFormat::kHtml;
}

// Declares the commands, and runs the one that the arguments name.
class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", FURROW_VERSION);
    app_.require_subcommand(1);
    operator_commands_.AddTo(app_, chosen_);
    AddPredict();
    AddInspect();
    AddTrain();
    AddModels(*app_.add_subcommand("models", "Look at model versions, and choose which serve"));
    AddJobs(*app_.add_subcommand("jobs", "Follow training jobs"));
    AddDatasets(*app_.add_subcommand("datasets", "Keep rows to train on"));
    AddLogs(*app_.add_subcommand("logs", "Turn machine logs into jobs"));
    CLI::App& fleet = *app_.add_subcommand("fleet", "Keep a fleet's samples, and find its jobs");
    fleet_commands_.AddTo(Under(fleet));
    upkeep_commands_.AddErasure(Under(*app_.add_subcommand("owners", "Erase an owner's data")));
    AddClient(app_, "whoami", "Show the token's name, owner, scopes and expiry", Output::kReport,
              RunWhoami);
    AddJobProcess(kRunJobCommand, RunJobProcess);
    AddJobProcess(kRunFitsCommand, RunFitsProcess);
  }

  int Run(int argc, char** argv) {
    CLI11_PARSE(app_, argc, argv);
    absl::Status status = chosen_();
    if (!std::cout.flush()) status.Update(absl::DataLossError("cannot write to standard output"));
    if (!status.ok()) Tell("error", std::string(status.message()));
    return status.ok() ? 0 : 1;
  }

 private:
  CLI::App& Add(CLI::App& parent, const std::string& name, const std::string& help,
                const std::function<absl::Status()>& run) {
    return AddCommand(parent, name, help, run, chosen_);
  }

  CLI::App& AddClient(CLI::App& parent, const std::string& name, const std::string& help,
                      Output output, const ClientAction& run) {
    using enum OutputFormat;
    CLI::App& command = Add(parent, name, help, [this, output, run] {
      const bool csv = output == Output::kRows && isatty(STDOUT_FILENO) == 0;
      common_.format = format_.value_or(csv ? kCsv : kTable);
      return run(common_);
    });
    AddServiceFlags(command, common_.service);
    if (output == Output::kFile) return command;
    AddChoice(
        command, "--format", format_, {{"table", kTable}, {"csv", kCsv}, {"json", kJson}},
        output == Output::kRows ? "Default: table on a terminal, else csv" : "Default: table");
    return command;
  }

  ClientAdder Under(CLI::App& parent) {
    return std::bind_front(&CommandLine::AddClient, this, std::ref(parent));
  }

  CLI::App& About(CLI::App& command, const std::string& what, const std::string& help) {
    command.add_option(what, common_.subject, help)->required();
    return command;
  }

  void AddPredict() {
    CLI::App& predict = AddQuestion("predict", "Predict the rows of files");
    predict.add_option("task", predict_.task, kTaskHelp)->required();
    AddQuestionFlags(predict);
    AddQuestionFlags(AddQuestion("plan", "Choose the best speed, throttle and ballast for passes"));
    AddQuestionFlags(
        AddQuestion("outlook", "Say when soil will be ready to plant and fit to work"));
  }

  // A decision's command has its name.
  CLI::App& AddQuestion(const std::string& name, const std::string& help) {
    return AddClient(app_, name, help, Output::kRows, [this, name](const ManageFlags& common) {
      if (name != "predict") predict_.task = name;
      return RunPredict(predict_, common.service, common.format);
    });
  }

  void AddQuestionFlags(CLI::App& command) {
    command.add_option("files", predict_.files,
                       "Tables, station exports or JSON requests; - for standard input. With "
                       "none, --set makes one row");
    command.add_option("--model", predict_.model, kRefOrFileHelp)->type_name("REF");
    command.add_flag("--allow-partial", predict_.read.allow_partial,
                     "Answer the good rows and mark the bad");
    AddUnits(command, predict_.units);
    AddTableFlags(command, predict_.read);
  }

  void AddInspect() {
    CLI::App& command = AddClient(
        app_, "inspect", "Show how each column of files is understood", Output::kReport,
        [this](const ManageFlags& common) { return RunInspect(predict_, for_training_, common); });
    command
        .add_option("task", predict_.task, std::string(kTaskHelp) + "; or plan, outlook or logs")
        ->required();
    command.add_option("files", predict_.files, "Tables, exports or logs; - for standard input")
        ->required();
    command.add_option("--model", predict_.model, kRefOrFileHelp)->type_name("REF");
    command.add_flag("--for-training", for_training_, "As train and upload would read them");
    AddTableFlags(command, predict_.read);
  }

  absl::Status Train(const ManageFlags& common) const {
    if (train_.name.empty() && train_.output.empty()) {
      return absl::InvalidArgumentError("give --name to store the model, or --output for a file");
    }
    if (train_.files.empty() && train_.dataset.empty()) {
      return absl::InvalidArgumentError("give the files to train on, or a stored --dataset");
    }
    return train_.name.empty() ? RunTrainToFile(train_, common.service, common.format)
                               : RunTrainAsJob(train_, common.service, common.format);
  }

  void AddTrain() {
    CLI::App& command = AddClient(app_, "train", "Train a model on files or a dataset",
                                  Output::kReport, std::bind_front(&CommandLine::Train, this));
    command.add_option("task", train_.task, kTaskHelp)->required();
    command.add_option("files", train_.files, "Tables or station exports");
    CLI::Option* output =
        command.add_option("--output", train_.output, "Train here, and write this .furrow file")
            ->type_name("FILE");
    for (CLI::Option* for_a_job :
         {command.add_option("--name", train_.name, "Train in a job, as this name's next version"),
          command.add_option("--dataset", train_.dataset,
                             "Train on this dataset, after adding any files to it"),
          command.add_option("--request-id", train_.request_id,
                             "The same command with the same id makes no second job"),
          command.add_flag("--promote-if-better", train_.promote_if_better,
                           "Serve the version if it beats the one serving"),
          command.add_flag("--no-wait", train_.no_wait, "Print the job's id and return")}) {
      output->excludes(for_a_job);
    }
    command.add_flag("--report", train_.report, "Print the full report, as a study does");
    AddSpecFlags(command);
    AddTableFlags(command, train_.read);
    AddJobLimits(command, train_.limits);
  }

  void AddSpecFlags(CLI::App& command) {
    command.add_option("--spec", train_.spec, "A TrainingSpec as JSON")->type_name("FILE");
    AddRepeated(command, "--target", train_.targets, "COL", "A column to predict");
    AddRepeated(command, "--ignore", train_.ignore, "COL", "A column to leave out");
    command.add_option("--learner", train_.learner,
                       "auto, linear, network, gp, svr, tree, forest, boosting, xgboost, rtcnet, "
                       "cnn-lstm, transformer-cnn or none");
    AddRepeated(command, "--option", train_.options, "KEY=VALUE", "An option of the learner");
    command.add_flag("--from-scratch", train_.from_scratch, "Do not start from the built-in model");
    command
        .add_option("--start-from", train_.start_from, "Start from this model, not the built-in")
        ->type_name("REF")
        ->excludes("--from-scratch");
    command.add_flag("--keep-outliers", train_.keep_outliers, "Train on gross outliers too");
    command.add_flag("--direct", train_.direct, "A plain regression, with no physics or history");
    CLI::Option* group =
        command.add_option("--group", train_.group, "Hold out together the rows that share COL");
    CLI::Option* time =
        command.add_option("--time", train_.time, "Hold out the latest fifth by COL");
    CLI::Option* folds =
        command.add_option("--folds", train_.folds, "Hold out each value of COL in turn");
    for (CLI::Option* option : {group, time, folds}) option->type_name("COL");
    group->excludes(time, folds);
    time->excludes(folds);
    command.add_option("--seed", train_.seed, "Default: 1");
  }

  void AddReport(CLI::App& models) {
    using enum OutputFormat;
    CLI::App& command =
        AddClient(models, "report", "Show all that was measured while a version was trained",
                  Output::kFile, [this](ManageFlags common) {
                    common.format = format_.value_or(ReportFormatFor(common.file));
                    return RunModelsReport(common);
                  });
    About(command, "ref", kRefHelp);
    command.add_option("--output", common_.file, "Write this file, such as report.html")
        ->type_name("FILE");
    AddChoice(command, "--format", format_,
              {{"table", kTable}, {"csv", kCsv}, {"json", kJson}, {"html", kHtml}},
              "Default: table; with --output, html unless it ends in .txt, .csv or .json");
  }

  void AddModels(CLI::App& models) {
    using enum Output;
    AddClient(models, "list", "List every version", kRows, RunModelsList);
    About(AddClient(models, "show", "Show a version's scores, limits and data credit", kReport,
                    RunModelsShow),
          "ref", kRefOrFileHelp);
    AddReport(models);
    CLI::App& promote = About(
        AddClient(models, "promote", "Point an alias at a version", kReport, RunModelsPromote),
        "ref", "NAME@VERSION or NAME@ALIAS");
    promote.add_flag("--force", common_.force, "Even if it scored worse than the one serving");
    CLI::App& rollback = About(AddClient(models, "rollback", "Point an alias back where it was",
                                         kReport, RunModelsRollback),
                               "name", "The model's name");
    for (CLI::App* move : {&promote, &rollback}) {
      move->add_option("--alias", common_.alias, "Default: default");
    }
    About(AddClient(models, "unalias", "Remove an alias", kReport, RunModelsUnalias), "name",
          "The model's name")
        .add_option("--alias", common_.alias, "The alias to remove")
        ->required();
    About(AddClient(models, "export", "Write a version's file", kFile, RunModelsExport), "ref",
          kRefHelp)
        .add_option("file", common_.file, "The .furrow file to write; - for the standard output")
        ->required();
    CLI::App& import = AddClient(models, "import", "Store a file as a name's next version", kReport,
                                 RunModelsImport);
    import.add_option("file", common_.file, "A .furrow file")->required();
    import.add_option("--name", common_.subject,
                      "Default: as in NAME.furrow or NAME/VERSION.furrow");
    About(AddClient(models, "delete", "Delete a version that no alias points at", kReport,
                    RunModelsDelete),
          "ref", "NAME@VERSION");
    AddClient(models, "history", "List who changed what", kRows, RunModelsHistory)
        .add_option("name", common_.subject, "Only this model's changes");
    upkeep_commands_.AddRollouts(Under(models));
    upkeep_commands_.AddRetraining(Under(models));
  }

  void AddJobs(CLI::App& jobs) {
    using enum Output;
    const std::string id = "The job's id";
    AddClient(jobs, "list", "List jobs, the latest first", kRows, RunJobsList)
        .add_option("name", common_.subject, "Only this model's jobs");
    About(AddClient(jobs, "show", "Show a job as it is now", kReport, RunJobsShow), "id", id);
    About(AddClient(jobs, "watch", "Follow a job to its end", kReport, RunJobsWatch), "id", id);
    About(AddClient(jobs, "cancel", "Stop a job", kReport, RunJobsCancel), "id", id);
    About(AddClient(jobs, "export", "Write the rows that a job was given, as CSV", kFile,
                    RunJobsExport),
          "id", id)
        .add_option("file", common_.file, kCsvFileHelp);
  }

  void AddDatasets(CLI::App& datasets) {
    using enum Output;
    const std::string name = "The dataset's name";
    AddClient(datasets, "list", "List every dataset", kRows, RunDatasetsList);
    CLI::App& upload = AddClient(datasets, "upload", "Make a dataset from files, or add to one",
                                 kReport, std::bind_front(RunDatasetsUpload, std::cref(upload_)));
    upload.add_option("name", upload_.dataset, name)->required();
    upload.add_option("files", upload_.files, "Tables or station exports; - for standard input")
        ->required();
    upload.add_option("--task", upload_.task, std::string("For a new dataset: ") + kTaskHelp);
    upload.add_option("--request-id", upload_.request_id,
                      "Tells a retry from new rows that happen to be the same");
    AddRepeated(upload, "--mixed", upload_.mixed, "COL", "A column of codes, most of them numbers");
    upload.add_flag("--replace", upload_.replace, "A row takes the place of the one with its key");
    AddRowNumbers(upload, "--replace-row", upload_.replace_rows,
                  "Remove this row in the same step, to correct one that has no key");
    AddTableFlags(upload, upload_.read);
    upkeep_commands_.AddCorrections(Under(datasets));
    About(AddClient(datasets, "export", "Write a dataset as CSV", kFile, RunDatasetsExport), "name",
          name)
        .add_option("file", common_.file, kCsvFileHelp);
    About(AddClient(datasets, "delete", "Delete a dataset", kReport, RunDatasetsDelete), "name",
          name);
  }

  CLI::App& AddLogCommand(CLI::App& logs, const std::string& name, const std::string& help) {
    CLI::App& command =
        AddClient(logs, name, help, Output::kRows, [this, name](const ManageFlags& common) {
          logs_.one_version = name == "summarize";
          return RunLogs(logs_, common);
        });
    command
        .add_option("files", logs_.files,
                    "ISOXML, tables, JSON, CAN logs, MCAP bags, GPX or NMEA; - for standard input")
        ->required();
    command.add_option("--model", logs_.model, kRefOrFileHelp)->type_name("REF");
    command.add_option("--geojson", logs_.geojson, "Write the tracks, marked by state, for a map")
        ->type_name("FILE");
    command
        .add_option("--alert-level-pct", logs_.alert_level_pct,
                    "A job outside this interval raises an alert; default: 99")
        ->type_name("PCT");
    AddUnits(command, logs_.units);
    AddReadFlags(command, logs_.read);
    return command;
  }

  void AddLogs(CLI::App& logs) {
    AddLogCommand(logs, "summarize", "Give each job's times, distances and fuel")
        .add_flag("--no-cleaning", logs_.no_cleaning,
                  "Keep impossible values, position jumps and drift");
    CLI::App& stream = AddLogCommand(logs, "stream", "The same, and add the jobs to a dataset");
    stream.add_option("--dataset", logs_.dataset, "Made if there is none")->type_name("NAME");
    stream
        .add_option("--traction-dataset", logs_.traction_dataset,
                    "For the steady passes, as rows that train traction")
        ->type_name("NAME");
    stream.add_option("--chunk-samples", logs_.chunk_samples, "Samples to send at a time")
        ->type_name("N")
        ->check(CLI::Range(size_t{1}, kMaxChunkSamples).description(""))
        ->capture_default_str();
  }

  void AddJobProcess(const char* name, decltype(RunJobProcess)* run) {
    CLI::App& command = Add(app_, name, "", [this, run] {
      return run(common_.service.store, common_.subject, train_.limits);
    });
    About(*command.group(""), "id", "");
    AddSources(command, common_.service);
    AddJobLimits(command, train_.limits);
  }

  CLI::App app_{"Predicts traction, fuel use, soil temperature and soil properties.", "furrow"};
  std::function<absl::Status()> chosen_;
  std::optional<OutputFormat> format_;
  ManageFlags common_;
  OperatorCommands operator_commands_;
  FleetCommandLine fleet_commands_;
  UpkeepCommandLine upkeep_commands_;
  PredictFlags predict_;
  bool for_training_ = false;
  TrainFlags train_;
  UploadFlags upload_;
  LogFlags logs_;
};

}  // namespace
}  // namespace furrow

int main(int argc, char** argv) {
  // A file past the size limit is then an error like a full disk, not the end of the process.
  std::signal(SIGXFSZ, SIG_IGN);
  return furrow::CommandLine().Run(argc, argv);
}
