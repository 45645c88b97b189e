#include "server/fleet/machine_jobs.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <algorithm>

#include "engine/data/vocabulary.h"
#include "server/datasets/stored_table.h"
#include "server/fleet/machine_entries.h"
#include "server/store/digest.h"
#include "server/telemetry/fuel_check.h"
#include "server/telemetry/summary_codec.h"
#include "server/telemetry/traction_rows.h"

namespace furrow {
namespace {

using logs::Sample;

void ConvertTankLevels(std::span<Sample> samples, const v1::Machine& entry) {
  const double liters_per_pct =
      entry.tank_capacity_l() > 0 ? entry.tank_capacity_l() / 100 : kAbsent;
  for (Sample& sample : samples) {
    if (!std::exchange(sample.tank_in_percent, false)) continue;
    sample.tank_level_l = static_cast<float>(sample.tank_level_l * liters_per_pct);
  }
}

void AddJobsUnder(const v1::Machine& entry, std::span<Sample> samples, const JobSetting& setting,
                  int64_t from_ms, std::vector<MachineJob>& jobs) {
  ConvertTankLevels(samples, entry);
  if (!jobs.empty()) jobs.back().found.ended = true;
  for (fleet::FoundJob& found : fleet::FindJobs(samples, FactsOf(entry), setting.fields, from_ms)) {
    const auto first = std::ranges::lower_bound(samples, found.start_ms, {}, &Sample::time_ms);
    const auto after = std::ranges::upper_bound(samples, found.end_ms, {}, &Sample::time_ms);
    // A stray sample from the future must not end the job that is going on.
    const int64_t idle_ms = setting.now_ms - found.end_ms;
    if (idle_ms >= 0 && idle_ms < fleet::kLongStopMs && after != samples.end() &&
        after->time_ms > setting.now_ms + fleet::kLongStopMs) {
      found.ended = false;
    }
    const bool engine_seen =
        found.summary.idle_fuel_l > 0 ||
        std::any_of(first, after, [](const Sample& sample) { return sample.engine_speed_rpm > 0; });
    jobs.push_back({std::move(found), entry, engine_seen});
  }
}

// Empty if the job teaches nothing of traction.
std::string PassesOf(const MachineJob& job) {
  const logs::JobFacts facts = FactsOf(job.entry);
  if (!IsPresent(facts.rated_power_kw) && !IsPresent(facts.tractor_mass_kg)) return "";
  absl::StatusOr<Table> rows = TractionRows(facts, job.found.summary);
  if (!rows.ok()) return "";
  for (const auto& [name, tire] : {std::pair(quantity::kFrontTire.name, job.entry.front_tire()),
                                   {quantity::kRearTire.name, job.entry.rear_tire()}}) {
    if (!tire.empty()) std::ranges::fill(rows->Edit<std::string>(name), tire);
  }
  return EncodeTable(*rows);
}

v1::FieldJob Measured(const MachineJob& job) {
  v1::FieldJob message;
  message.set_kind(std::string(fleet::NameOf(job.found.kind)));
  message.set_field_id(job.found.field_id);
  SetRounded(&message, &v1::FieldJob::set_covered_area_ha, job.found.covered_area_ha);
  *message.mutable_summary() = WriteSummary(FactsOf(job.entry), job.found.summary);
  return message;
}

std::string DigestOfJob(const v1::FieldJob& measured, std::string bytes) {
  {
    google::protobuf::io::StringOutputStream appended(&bytes);
    google::protobuf::io::CodedOutputStream stream(&appended);
    stream.SetSerializationDeterministic(true);  // sorts the map of corrections
    measured.SerializeToCodedStream(&stream);
  }
  return Checksum(bytes);
}

// Makes `job` what was found. False if it is that already.
bool Update(const MachineJob& now, const JobSetting& setting, tables::Job& job) {
  const fleet::FoundJob& found = now.found;
  v1::FieldJob message = Measured(now);
  std::string passes = PassesOf(now);
  const std::string digest = DigestOfJob(message, passes);
  const bool changed = digest != job.notes.digest() || job.start_ms != found.start_ms;
  const bool awaits_otherwise = job.due_ms > 0 && job.notes.ended() != found.ended;
  if (!changed && !awaits_otherwise) {
    return std::exchange(job.after_break, found.after_break) != found.after_break;
  }
  message.set_job_id(job.message.job_id().empty() ? RandomHex(16) : job.message.job_id());
  message.set_revision(job.message.revision());
  v1::JobSummary* summary = message.mutable_summary();
  summary->set_job_id(message.job_id());
  ExpectFuel(*setting.model, setting.alert_level_pct, found.summary, summary);
  RaiseAlert(/*ended=*/false, summary);
  job.message = std::move(message);
  job.start_ms = found.start_ms;
  job.end_ms = found.end_ms;
  job.after_break = found.after_break;
  // One that has not ended does so when its machine falls silent, by our clock and not by its own.
  job.due_ms = setting.now_ms + (found.ended ? kQuietMs : fleet::kLongStopMs);
  job.notes.set_digest(digest);
  job.notes.set_ended(found.ended);
  job.notes.set_engine_seen(now.engine_seen);
  job.notes.set_passes(std::move(passes));
  return true;
}

// They share over half of the shorter one's time. Less is only an end that has moved.
bool AreRelated(const tables::Job& stored, const fleet::FoundJob& found) {
  const int64_t shared_ms =
      std::min(stored.end_ms, found.end_ms) - std::max(stored.start_ms, found.start_ms);
  return stored.start_ms == found.start_ms ||
         2 * shared_ms > std::min(stored.end_ms - stored.start_ms, found.end_ms - found.start_ms);
}

// The stored job that goes on as `job`, or null.
tables::Job* FindForerunner(tables::Jobs& stored, std::span<const MachineJob> found,
                            const MachineJob& job) {
  std::vector<tables::Job*> related;
  for (tables::Job& one : stored) {
    if (AreRelated(one, job.found)) related.push_back(&one);
  }
  const auto is_published = [](const tables::Job* one) { return one->message.revision() > 0; };
  const auto published = std::ranges::count_if(related, is_published);
  if (related.empty() || published > 1) return nullptr;
  tables::Job* forerunner =
      published == 1 ? *std::ranges::find_if(related, is_published) : related[0];
  const auto heirs = std::ranges::count_if(
      found, [&](const MachineJob& one) { return AreRelated(*forerunner, one.found); });
  return published == 0 || heirs == 1 ? forerunner : nullptr;
}

}  // namespace

std::vector<MachineJob> FindMachineJobs(std::span<Sample> samples, const tables::Machine& machine,
                                        const JobSetting& setting, int64_t from_ms) {
  std::vector<MachineJob> jobs;
  v1::Machine unknown;
  unknown.set_machine_id(machine.id);
  const v1::Machine* holding = &unknown;
  for (const v1::Machine& entry : machine.entries) {
    const auto next = std::ranges::lower_bound(samples, FromMs(entry), {}, &Sample::time_ms);
    if (next == samples.end()) break;
    // The first sample under an entry is also the last under the one before.
    const size_t before = next - samples.begin();
    if (before > 0) AddJobsUnder(*holding, samples.first(before + 1), setting, from_ms, jobs);
    samples = samples.subspan(before);
    holding = &entry;
  }
  if (!samples.empty()) AddJobsUnder(*holding, samples, setting, from_ms, jobs);
  return jobs;
}

JobChanges Reconcile(tables::Jobs stored, std::span<const MachineJob> found, int64_t machine_key,
                     const JobSetting& setting) {
  JobChanges changes;
  std::vector<bool> goes_on(stored.size());
  for (const MachineJob& now : found) {
    tables::Job job{.machine_key = machine_key};
    const tables::Job* forerunner = FindForerunner(stored, found, now);
    if (forerunner != nullptr && !goes_on[forerunner - stored.data()]) {
      goes_on[forerunner - stored.data()] = true;
      job = *forerunner;
    }
    if (Update(now, setting, job)) changes.saved.push_back(std::move(job));
  }
  for (size_t i = 0; i < stored.size(); ++i) {
    if (goes_on[i]) continue;
    tables::Job& job = stored[i];
    job.superseded = true;
    job.due_ms = setting.now_ms + kQuietMs;
    const bool heard_of = job.message.revision() > 0 || !job.notes.raised().empty();
    (heard_of ? changes.saved : changes.deleted).push_back(std::move(job));
  }
  return changes;
}

}  // namespace furrow
