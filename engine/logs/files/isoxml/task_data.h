#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/logs/files/isoxml/export.h"

namespace furrow::logs {

// One export's files, by their names in upper case.
using ExportFolder = std::map<std::string, const ExportFile*>;

// What a device says of a value that it can log (DPD), and how a terminal shows it (DVP):
// (value + offset) × scale, in the unit.
struct ProcessData {
  std::string designator;
  double offset = 0;
  double scale = 1;
  std::string unit;
};

struct Device {
  std::string machine_id;  // its serial number, or else its NAME on the bus
  bool tractor = false;
  double width_m = kAbsent;  // the widest that it states as a fixed property
  std::map<int64_t, std::shared_ptr<const ProcessData>> data;  // by DDI
};

// A part of a device (DET).
struct Element {
  std::shared_ptr<const Device> device;
  int depth = 0;         // 0 for the whole device, 1 for a boom on it, and so on
  bool section = false;  // or a row unit
  std::map<int64_t, std::shared_ptr<const ProcessData>> data;  // by DDI
};

struct IsoTask {
  std::string id;
  std::vector<std::string> time_logs;  // their files' stems, as they were logged
  std::vector<std::string> devices;    // the ids of those allocated to it
};

// What is needed of a TASKDATA.XML and of the files that it pulls in.
struct TaskData {
  std::vector<IsoTask> tasks;
  std::map<std::string, std::shared_ptr<const Device>> devices;  // by id
  std::map<std::string, Element> elements;                       // by id
};

absl::StatusOr<TaskData> ReadTaskData(const ExportFile& root, const ExportFolder& folder,
                                      files::Notes& notes);

}  // namespace furrow::logs
