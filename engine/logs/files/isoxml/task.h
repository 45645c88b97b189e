#pragma once

#include <span>

#include "absl/status/status.h"
#include "engine/logs/files/intake.h"
#include "engine/logs/files/isoxml/task_data.h"

namespace furrow::logs {

struct TimeLogFiles {
  const ExportFile* header;
  const ExportFile* records;
};

// Adds a task's time logs as one piece, if they hold a record.
absl::Status ReadTask(const IsoTask& task, std::span<const TimeLogFiles> logs, const TaskData& data,
                      Intake& intake);

}  // namespace furrow::logs
