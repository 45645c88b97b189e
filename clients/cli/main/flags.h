#pragma once

#include <CLI/CLI.hpp>
#include <map>

#include "clients/cli/commands/commands.h"

namespace furrow {

// The flags that several commands share.

using Action = std::function<absl::Status()>;

// A report is no table, so it stays readable in a pipe unless a format is asked for.
enum class Output { kRows, kReport, kFile };

// Adds a command with the flags of every client.
using ClientAction = std::function<absl::Status(const ManageFlags&)>;
using ClientAdder = std::function<CLI::App&(const std::string& name, const std::string& help,
                                            Output output, const ClientAction& run)>;

// Adds a command that, if the arguments name it, leaves `run` in `chosen`. With any other kind of
// callback CLI11 reads the environment for every command, named or not, and a variable could then
// overwrite a flag.
inline CLI::App& AddCommand(CLI::App& parent, const std::string& name, const std::string& help,
                            const Action& run, Action& chosen) {
  return *parent.require_subcommand(1)
              ->add_subcommand(name, help)
              ->parse_complete_callback([&chosen, run] { chosen = run; });
}

template <typename Enum>
CLI::Option* AddChoice(CLI::App& command, const std::string& flag, Enum& value,
                       const std::map<std::string, Enum>& choices, const std::string& help) {
  const auto choose = [&value, choices](const std::string& name) { value = choices.at(name); };
  return command.add_option_function<std::string>(flag, choose, help)
      ->check(CLI::IsMember(choices));
}

// Each use of the flag takes one value, so that it cannot swallow the files after it.
inline CLI::Option* AddRepeated(CLI::App& command, const std::string& flag,
                                std::vector<std::string>& values, const std::string& form,
                                const std::string& help) {
  return command.add_option(flag, values, help)->allow_extra_args(false)->type_name(form);
}

// CLI11 alone would read -1 as a huge number, and 010 as 8.
inline CLI::Validator WholeFromOne() {
  const auto complaint = [](const std::string& text) {
    constexpr size_t kMostDigits = 18;
    const bool whole = !text.empty() && text.size() <= kMostDigits && text[0] != '0' &&
                       text.find_first_not_of("0123456789") == std::string::npos;
    return whole ? "" : "expected a whole number from 1, not " + text;
  };
  return {complaint, ""};
}

inline CLI::Option* AddRowNumbers(CLI::App& command, const std::string& flag,
                                  std::vector<uint64_t>& numbers, const std::string& help) {
  return command.add_option(flag, numbers, help)
      ->allow_extra_args(false)
      ->delimiter(',')
      ->type_name("N,...")
      ->check(WholeFromOne());
}

// A flag that can also come from the environment: --job-threads from FURROW_JOB_THREADS.
template <typename T>
CLI::Option* AddSetting(CLI::App& command, const std::string& flag, T& value,
                        const std::string& form, const std::string& help) {
  std::string variable = "FURROW_";
  for (const char letter : flag.substr(2)) {
    variable += letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
  }
  return command.add_option(flag, value, help)->type_name(form)->envname(variable);
}

template <typename T>
CLI::Option* AddCount(CLI::App& command, const std::string& flag, T& value, int least, int most,
                      const std::string& help) {
  return AddSetting(command, flag, value, "N", help)
      ->check(CLI::Range(least, most).description(""));
}

inline void AddSources(CLI::App& command, ServiceFlags& flags) {
  AddSetting(command, "--models", flags.models, "DIR", "A folder of NAME/VERSION.furrow files");
  AddSetting(command, "--store", flags.store, "PATH|URL",
             "An SQLite file or postgresql://...; default: ~/.local/share/furrow/store.db");
}

inline void AddServiceFlags(CLI::App& command, ServiceFlags& flags) {
  AddSetting(command, "--server", flags.server, "HOST:PORT",
             "A running service; without it, one runs in this process");
  AddSources(command, flags);
  const std::string group = "With --server";
  if (const char* token = std::getenv("FURROW_TOKEN")) flags.token = token;
  for (CLI::Option* option :
       {AddSetting(command, "--token-file", flags.token_file, "FILE",
                   "Holds a token, and is read for each call; default: FURROW_TOKEN is one"),
        AddSetting(command, "--server-ca", flags.server_ca, "FILE",
                   "Use TLS, and trust this CA in place of the system's"),
        AddSetting(command, "--client-cert", flags.client_cert, "FILE", "For mutual TLS"),
        AddSetting(command, "--client-key", flags.client_key, "FILE", "For mutual TLS"),
        command.add_flag("--plaintext", flags.plaintext, "No TLS, even beyond loopback")
            ->envname("FURROW_PLAINTEXT")}) {
    option->group(group);
  }
}

inline void AddJobLimits(CLI::App& command, JobLimits& limits) {
  AddCount(command, "--job-threads", limits.threads, 1, 256, "Threads of each job")
      ->capture_default_str();
  AddCount(command, "--job-memory-mib", limits.memory_mib, kLeastJobMemoryMib, 1 << 24,
           "Memory of each job; default: its share of the container's limit, or else 4096");
  AddCount(command, "--job-nice", limits.nice, 0, 19, "How far each job's priority is lowered")
      ->capture_default_str();
  AddCount(command, "--job-seconds", limits.seconds, 1, 1 << 24,
           "CPU time of each attempt at a job, for each of its threads")
      ->capture_default_str();
  AddCount(command, "--job-stall-seconds", limits.stall_seconds, 1, 1 << 24,
           "How long a job may use next to no CPU time")
      ->capture_default_str();
}

inline void AddReadFlags(CLI::App& command, ReadOptions& read) {
  AddRepeated(command, "--map", read.maps, "'HEADER=NAME[:UNIT]'",
              "Reads a column under our name; the name - leaves it out");
  AddRepeated(command, "--set", read.sets, "NAME=VALUE", "Gives every row a value");
  AddChoice(command, "--date-order", read.date_order,
            {{"dmy", DateOrder::kDayFirst},
             {"mdy", DateOrder::kMonthFirst},
             {"ymd", DateOrder::kYearFirst}},
            "For dates such as 03/04/2024");
  AddChoice(command, "--decimal", read.decimal,
            {{"point", DecimalMark::kPoint}, {"comma", DecimalMark::kComma}},
            "For numbers such as 1,234");
  command.add_option("--sheet", read.sheet, "The sheet of an xlsx file")->type_name("NAME");
}

inline void AddTableFlags(CLI::App& command, ReadOptions& read) {
  AddReadFlags(command, read);
  command
      .add_option("--time-zone", read.time_zone,
                  "Sums readings in UTC over this zone's days, such as America/Chicago")
      ->type_name("ZONE");
}

inline void AddLogFormat(CLI::App& command, std::optional<LogFormat>& format) {
  AddChoice(command, "--log-format", format,
            {{"json", LogFormat::kJson}, {"text", LogFormat::kText}},
            "Default: text on a terminal, else json")
      ->envname("FURROW_LOG_FORMAT");
}

inline void AddUnits(CLI::App& command, UnitSystem& units) {
  AddChoice(command, "--units", units, {{"metric", UnitSystem::kMetric}, {"us", UnitSystem::kUs}},
            "Of results and messages; JSON is always metric")
      ->envname("FURROW_UNITS");
}

}  // namespace furrow
