#include "clients/cli/main/fleet_command_line.h"

namespace furrow {

void FleetCommandLine::AddTo(ClientAdder add_client) {
  add_client_ = std::move(add_client);
  AddIngest();
  AddSetup();
  AddResults();
  AddUpkeep();
}

CLI::App& FleetCommandLine::Add(const std::string& name, const std::string& help, Output output,
                                Run* run) {
  CLI::App& command = add_client_(name, help, output, [this, run](ManageFlags common) {
    common.subject = fleet_;
    return run(flags_, common);
  });
  AddUnits(command, flags_.units);
  return command;
}

CLI::App& FleetCommandLine::AddNamed(const std::string& name, const std::string& help,
                                     Output output, Run* run) {
  CLI::App& command = Add(name, help, output, run);
  command.add_option("name", fleet_, "The fleet's name")->required();
  return command;
}

void FleetCommandLine::AddIngest() {
  CLI::App& command = AddNamed("ingest", "Store samples from files, or from a broker",
                               Output::kReport, RunFleetIngest);
  CLI::Option* files = command.add_option(
      "files", flags_.files,
      "ISOXML, tables, JSON, CAN logs, MCAP bags, GPX or NMEA; - for standard input");
  command.add_option("--machine", flags_.machine, "The machine of all the samples")
      ->type_name("ID");
  AddReadFlags(command, flags_.read);
  command
      .add_option("--time-zone", flags_.read.time_zone,
                  "Of the times that name no zone, such as America/Chicago; default: UTC")
      ->type_name("ZONE");
  command.option_defaults()->group("From a broker");
  CLI::Option* mqtt =
      command.add_option("--mqtt", flags_.bridge.mqtt, "mqtt:// or mqtts://HOST[:PORT]")
          ->type_name("URL");
  CLI::Option* kafka = command.add_option("--kafka", flags_.bridge.kafka, "Kafka's brokers")
                           ->type_name("HOST:PORT,...");
  files->excludes(mqtt, kafka);
  mqtt->excludes(kafka);
  AddBridgeFlags(command);
  AddBrokerAccess(command);
}

void FleetCommandLine::AddBridgeFlags(CLI::App& command) {
  BridgeFlags& bridge = flags_.bridge;
  AddRepeated(command, "--topic", bridge.topics, "TOPIC", "A topic, or for MQTT a filter");
  command
      .add_option("--group", bridge.group,
                  "Bridges of one group share the messages; default: furrow-NAME for Kafka, and "
                  "none for MQTT")
      ->type_name("GROUP");
  command
      .add_option("--client-id", bridge.client_id,
                  "Names its MQTT session, so each bridge needs its own; default: furrow-NAME-HOST")
      ->type_name("ID");
  command.add_flag("--mqtt-311", bridge.mqtt_311, "For a broker that lacks MQTT 5")
      ->needs("--mqtt");
  command.add_option("--kafka-config", bridge.kafka_config, "Lines of librdkafka's KEY=VALUE")
      ->type_name("FILE")
      ->needs("--kafka");
  command
      .add_option("--machine-from", bridge.machine_from,
                  "For messages that name no machine: Kafka's key, the topic, or its Nth level")
      ->type_name("key|topic|topic:N");
  command
      .add_option("--set-aside", bridge.set_aside,
                  "For messages that cannot be read; default: "
                  "~/.local/share/furrow/NAME.set-aside.jsonl")
      ->type_name("FILE");
  AddSetting(command, "--metrics", bridge.metrics, "HOST:PORT",
             "For /metrics, /healthz and /readyz, or off")
      ->capture_default_str();
  AddLogFormat(command, bridge.log_format);
}

void FleetCommandLine::AddBrokerAccess(CLI::App& command) {
  BridgeFlags& bridge = flags_.bridge;
  AddSetting(command, "--broker-user", bridge.user, "NAME", "The user to sign in as");
  AddSetting(command, "--broker-password-file", bridge.password_file, "FILE",
             "Holds its password; default: FURROW_BROKER_PASSWORD is one");
  command.add_option("--kafka-sasl", bridge.kafka_sasl, "How Kafka takes the password")
      ->check(CLI::IsMember({"PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"}))
      ->needs("--kafka")
      ->capture_default_str();
  AddSetting(command, "--broker-ca", bridge.ca, "FILE", "Trust this CA in place of the system's");
  AddSetting(command, "--broker-cert", bridge.cert, "FILE", "For mutual TLS");
  AddSetting(command, "--broker-key", bridge.key, "FILE", "For mutual TLS");
  command.add_flag("--broker-plaintext", bridge.plaintext,
                   "No TLS beyond loopback, even for Kafka or with a password");
}

void FleetCommandLine::AddSetup() {
  CLI::App& machines = AddNamed("machines", "List the machines, after storing any in files",
                                Output::kRows, RunFleetMachines);
  machines.add_option("files", flags_.files, "Tables with a row for each machine_id");
  AddReadFlags(machines, flags_.read);

  CLI::App& fields = AddNamed("fields", "List the fields, after storing any in files",
                              Output::kRows, RunFleetFields);
  CLI::Option* files =
      fields.add_option("files", flags_.files, "GeoJSON, ISOXML or shapefiles, zipped or not");
  fields.add_option("--id-property", flags_.id_property, "The property that names a field")
      ->type_name("NAME")
      ->needs(files);
  fields.add_flag("--replace", flags_.replace, "Remove the fields that the files lack")
      ->needs(files);
  fields.add_option("--geojson", flags_.geojson, "Write the boundaries, for a map")
      ->type_name("FILE");
}

void FleetCommandLine::AddJobFilters(CLI::App& command) {
  command.add_option("--machine", flags_.machine, "Only this machine's jobs")->type_name("ID");
  command.add_option("--field", flags_.field, "Only this field's jobs")->type_name("ID");
  command.add_option("--from", flags_.from, "Jobs that start at this date or time, or later")
      ->type_name("TIME");
  command.add_option("--to", flags_.to, "Jobs that start before this date or time")
      ->type_name("TIME");
  command
      .add_option("--time-zone", flags_.time_zone,
                  "For --from, --to and months, such as America/Chicago; default: UTC")
      ->type_name("ZONE");
  command.add_flag("--wait", flags_.wait, "First end the open jobs, and wait for all samples");
}

void FleetCommandLine::AddResults() {
  CLI::App& jobs = AddNamed("jobs", "List the jobs that were found", Output::kRows, RunFleetJobs);
  AddJobFilters(jobs);
  jobs.add_option("--kind", flags_.kind, "Only jobs of this kind")
      ->check(CLI::IsMember({"field", "road", "yard"}));
  jobs.add_option("--state", flags_.state, "Only jobs in this state; an open one may still change")
      ->check(CLI::IsMember({"open", "finished"}));

  CLI::App& job = AddNamed("job", "Show one job", Output::kReport, RunFleetJob);
  job.add_option("id", flags_.job, "The job's id")->required();
  job.add_option("--geojson", flags_.geojson, "Write its track, marked by state, for a map")
      ->type_name("FILE");

  CLI::App& events = AddNamed("events", "List or follow the events", Output::kRows, RunFleetEvents);
  events.add_option("--after", flags_.after, "An event's cursor, or now; default: from the first")
      ->type_name("CURSOR");
  events.add_flag("--follow", flags_.follow, "Go on printing events as they come");

  CLI::App& report = AddNamed("report", "Sum hours, area, fuel and CO2 over the jobs",
                              Output::kRows, RunFleetReport);
  AddRepeated(report, "--by", flags_.by, "KEY,...",
              "Any of machine, field, operation, kind and month")
      ->delimiter(',');
  AddJobFilters(report);
}

void FleetCommandLine::AddUpkeep() {
  Add("list", "List every fleet", Output::kRows, RunFleetList);
  AddNamed("show", "Show a fleet's settings, size and backlog", Output::kReport, RunFleetShow);
  CLI::App& set = AddNamed("set", "Change a fleet's settings", Output::kReport, RunFleetSet);
  // An optional would take an empty name, which resets the model, for none.
  set.add_option_function<std::string>(
         "--model", [this](const std::string& ref) { flags_.model = ref; },
         "The fuel model that jobs are compared with; '' for the default")
      ->type_name("REF");
  set.add_option("--keep-days", flags_.keep_days, "How long samples are kept after they arrive")
      ->type_name("N");
  AddNamed("delete", "Delete a fleet, but not its datasets", Output::kReport, RunFleetDelete);
}

}  // namespace furrow
