#include "engine/logs/files/isoxml/task.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/logs/files/isoxml/channels.h"
#include "engine/logs/files/names.h"

namespace furrow::logs {
namespace {

// A time log after a first pass over its records. A header lists what may be logged, and only the
// records show what was.
struct SurveyedLog {
  const ExportFile* records;
  TimeLogHeader header;
  size_t times = 0;  // records, but for those that repeat the time before
  TimeSpan span;
  std::vector<Channel> channels;
  Damage damage;
};

void NoteDamage(const SurveyedLog& log, files::Notes& notes) {
  const Damage& damage = log.damage;
  if (damage.stretches == 0) return;
  const std::string file = Shown(log.records->path);
  notes.push_back(
      damage.cut_short && damage.stretches == 1
          ? Format("%s is truncated: its last %d bytes are no whole record, and were left out.",
                   file, damage.bytes)
          : Format("%s is damaged: %d bytes in %d place%s fit no record, and were left out.", file,
                   damage.bytes, damage.stretches, damage.stretches == 1 ? "" : "s"));
}

absl::StatusOr<SurveyedLog> Survey(TimeLogFiles files, const TaskData& data, Intake& intake) {
  SurveyedLog log{files.records};
  ASSIGN_OR_RETURN(log.header, ReadTimeLogHeader(*files.header));
  std::vector<ValueSurvey> surveys(log.header.values.size());
  for (size_t index = 0; index < surveys.size(); ++index) {
    if (const auto constant = log.header.values[index].constant) surveys[index].Add(*constant);
  }
  const auto visit = [&](const Record& record) {
    if (log.times == 0) log.span.first_ms = record.time_ms;
    if (log.times == 0 || record.time_ms != log.span.last_ms) ++log.times;
    log.span.last_ms = record.time_ms;
    for (const auto [index, value] : record.values) surveys[index].Add(value);
  };
  ASSIGN_OR_RETURN(log.damage, ReadRecords(log.header, files.records->open(), visit));
  RETURN_IF_ERROR(intake.CountSamples(files.records->path, log.times));
  NoteDamage(log, intake.notes());
  log.channels = FindChannels(log.header, surveys, data, intake.flags());
  return log;
}

std::string_view MachineOf(const Channel& channel) {
  return channel.element == nullptr ? std::string_view() : channel.element->device->machine_id;
}

// One for the whole task, as two counters' readings cannot follow each other.
std::optional<Channel> BestCounter(std::span<const SurveyedLog> logs) {
  std::optional<Channel> best;
  for (const SurveyedLog& log : logs) {
    for (const Channel& channel : log.channels) {
      if (channel.signal == Field::kFuelCounter && (!best || Yields(*best, channel)))
        best = channel;
    }
  }
  return best;
}

// A terminal spreads more than 255 values over several logs of the same time.
std::vector<Channel> Rivals(const SurveyedLog& log, std::span<const SurveyedLog> logs) {
  constexpr size_t kMostRivals = 1024;
  std::vector<Channel> rivals = log.channels;
  for (const SurveyedLog& other : logs) {
    if (&other == &log || other.span.SharedMs(log.span) <= 0) continue;
    if (rivals.size() > kMostRivals) break;
    rivals.insert(rivals.end(), other.channels.begin(), other.channels.end());
  }
  return rivals;
}

std::vector<Channel> Choose(const SurveyedLog& log, std::span<const Channel> rivals,
                            const std::optional<Channel>& counter) {
  std::vector<Channel> chosen;
  for (const Channel& channel : log.channels) {
    const bool taken = std::ranges::count(chosen, channel.signal, &Channel::signal) > 0;
    if (taken && !IsShared(channel.signal)) continue;
    const bool is_counter = channel.signal == Field::kFuelCounter;
    if (is_counter &&
        (channel.preference != counter->preference || MachineOf(channel) != MachineOf(*counter))) {
      continue;
    }
    const auto yields = [&](const Channel& rival) { return Yields(channel, rival); };
    if (std::ranges::none_of(rivals, yields)) chosen.push_back(channel);
  }
  return chosen;
}

// For an implement that logs no width.
double StatedWidthM(std::span<const Channel> chosen, std::span<const Channel> rivals) {
  double width_m = kAbsent;
  if (std::ranges::count(rivals, Field::kWidth, &Channel::signal) > 0) return width_m;
  for (const Channel& channel : chosen) {
    if (channel.signal != Field::kWorking || channel.element == nullptr) continue;
    width_m = std::fmax(width_m, channel.element->device->width_m);
  }
  return width_m;
}

// Turns records into samples. A value that a record lacks is unchanged, but a counter's reading is
// news only when it is logged.
class Sampler {
 public:
  Sampler(const TimeLogHeader& header, std::vector<Channel> channels, double width_m)
      : channels_(std::move(channels)), width_m_(width_m) {
    for (const LoggedValue& value : header.values) latest_.push_back(value.constant);
  }

  Sample Next(const Record& record) {
    for (const auto [index, value] : record.values) latest_[index] = value;
    Sample sample{record.time_ms, record.position.latitude, record.position.longitude};
    Put(width_m_, Field::kWidth, sample);
    for (const Channel& channel : channels_) {
      if (!latest_[channel.index]) continue;
      const double value = channel.Read(*latest_[channel.index]);
      const double other = IsShared(channel.signal) ? ValueOf(sample, channel.signal) : kAbsent;
      Put(std::fmax(value, other), channel.signal, sample);
    }
    for (const Channel& channel : channels_) {
      if (channel.signal == Field::kFuelCounter) latest_[channel.index].reset();
    }
    return sample;
  }

 private:
  std::vector<Channel> channels_;
  double width_m_;
  std::vector<std::optional<int32_t>> latest_;
};

absl::StatusOr<Run> ReadRun(const SurveyedLog& log, Sampler sampler) {
  Run run{.local_time = log.header.local_time, .after_pause = true};
  run.samples.reserve(log.times);
  const auto visit = [&](const Record& record) {
    run.Add(sampler.Next(record));
    ++run.records;
  };
  RETURN_IF_ERROR(ReadRecords(log.header, log.records->open(), visit).status());
  return run;
}

// The one that burns the fuel, or else the one that works.
std::string MachineId(std::span<const Channel> chosen, const IsoTask& task,
                      const TimeLogHeader& header, const TaskData& data) {
  for (const Field signal : {Field::kFuelCounter, Field::kFuelRate, Field::kEngineSpeed,
                             Field::kEngineLoad, Field::kTankLevel, Field::kWorking}) {
    for (const Channel& channel : chosen) {
      if (channel.signal == signal && channel.element != nullptr) {
        return channel.element->device->machine_id;
      }
    }
  }
  for (const LoggedValue& value : header.values) {
    const auto found = data.elements.find(value.element);
    if (found != data.elements.end()) return found->second.device->machine_id;
  }
  for (const std::string& id : task.devices) {
    const auto found = data.devices.find(id);
    if (found != data.devices.end()) return found->second->machine_id;
  }
  return "";
}

}  // namespace

absl::Status ReadTask(const IsoTask& task, std::span<const TimeLogFiles> logs, const TaskData& data,
                      Intake& intake) {
  std::vector<SurveyedLog> surveyed;
  int64_t damaged = 0;
  for (const TimeLogFiles& files : logs) {
    ASSIGN_OR_RETURN(SurveyedLog log, Survey(files, data, intake));
    damaged += log.damage.stretches;
    if (log.times > 0) surveyed.push_back(std::move(log));
  }
  if (surveyed.empty()) return absl::OkStatus();

  Piece piece{.path = surveyed.front().records->path, .is_task = true};
  RETURN_IF_ERROR(intake.CountPiece(piece.path));
  const std::optional<Channel> counter = BestCounter(surveyed);
  std::vector<Channel> used;
  for (const SurveyedLog& log : surveyed) {
    const std::vector<Channel> rivals = Rivals(log, surveyed);
    const std::vector<Channel> chosen = Choose(log, rivals, counter);
    used.insert(used.end(), chosen.begin(), chosen.end());
    ASSIGN_OR_RETURN(piece.runs.emplace_back(),
                     ReadRun(log, Sampler(log.header, chosen, StatedWidthM(chosen, rivals))));
  }
  piece.runs.front().corrections[Correction::kDamagedRecord] = damaged;
  piece.facts.machine_id = MachineId(used, task, surveyed.front().header, data);
  piece.facts.job_id = task.id.empty() ? AsId(task.time_logs.front()) : task.id;
  intake.Add(std::move(piece));
  return absl::OkStatus();
}

}  // namespace furrow::logs
