#include <malloc.h>

#include <deque>

#include "engine/logs/files/read.h"
#include "engine/logs/geojson.h"
#include "server/registry/model_ref.h"
#include "server/service/predict/trial_calls.h"
#include "server/service/telemetry/telemetry_handlers.h"
#include "server/service/transfer/upload_header.h"
#include "server/telemetry/sample_codec.h"
#include "server/telemetry/summary_codec.h"

namespace furrow {
namespace {

// An uploaded file, in blocks that are freed as they are read, so that a log's text and its samples
// are never both held whole.
class Blocks {
 public:
  // NOLINTBEGIN(readability-identifier-naming): as a std::string has them, for ReadData.
  size_t size() const { return size_; }
  void reserve(size_t /*size*/) {}

  void append(std::string_view data) {
    if (blocks_.empty() || blocks_.back().size() >= kChunkBytes) blocks_.emplace_back();
    blocks_.back() += data;
    size_ += data.size();
  }
  // NOLINTEND(readability-identifier-naming)

  std::string Next() {
    constexpr size_t kBlocksPerTrim = 8;
    if (blocks_.empty()) return "";
    std::string block = std::move(blocks_.front());
    blocks_.pop_front();
    if (blocks_.size() % kBlocksPerTrim == kBlocksPerTrim - 1) malloc_trim(0);
    return block;
  }

 private:
  std::deque<std::string> blocks_;
  size_t size_ = 0;
};

absl::StatusOr<logs::LogSet> ReadBlocks(std::vector<Blocks> blocks,
                                        const v1::UploadLogHeader& header,
                                        const ReadOptions& options) {
  std::vector<logs::LogFile> files;
  for (const v1::UploadFile& file : header.files()) {
    files.push_back({file.name(), [own = &blocks[files.size()]] { return own->Next(); }});
  }
  return logs::ReadLogs(std::move(files), options);
}

v1::LogOpening OpeningFor(const logs::JobLog& log, const v1::UploadLogHeader& header,
                          const Version& model) {
  v1::LogOpening opening =
      OpeningOf(log.facts, log.records - std::ssize(log.samples), log.corrections);
  opening.set_model(Format("%s@%d", model.name, model.number));
  opening.set_dataset(header.dataset());
  opening.set_traction_dataset(header.traction_dataset());
  opening.set_no_cleaning(header.no_cleaning());
  if (header.has_alert_level_pct()) opening.set_alert_level_pct(header.alert_level_pct());
  return opening;
}

absl::StatusOr<v1::JobSummary> RunJob(FieldJobServices& services, const Call& call,
                                      const v1::LogOpening& opening,
                                      std::span<const logs::Sample> samples) {
  ASSIGN_OR_RETURN(OpenFieldJob job,
                   OpenFieldJob::Open(services, {"UploadLog", call.grant->allowance()}, opening));
  while (!job.stream().ended()) {
    ASSIGN_OR_RETURN(const Ticket turn, call.TakeTurn(call.admission->log_chunks, 0));
    const auto chunk = samples.first(std::min(samples.size(), kMaxChunkSamples));
    samples = samples.subspan(chunk.size());
    RETURN_IF_ERROR(job.Add(job.stream().sequence() + 1, chunk, samples.empty()).status());
  }
  v1::JobSummary summary = job.Summarize();
  RETURN_IF_ERROR(job.Settle(&summary));
  return summary;
}

absl::Status WriteTracks(const logs::LogSet& set, bool as_logged, Stream& stream) {
  logs::GeoJsonWriter writer([&](std::string_view text) {
    v1::UploadLogResponse reply;
    reply.set_geojson(std::string(text));
    return stream.Write(reply);
  });
  for (const logs::JobLog& log : set.jobs) {
    RETURN_IF_ERROR(writer.Add(log.facts, logs::Summarizer::TrackOf(log.samples, as_logged)));
  }
  return writer.Finish();
}

}  // namespace

absl::Status UploadLog(ServiceContext& service, Call& call, Stream& stream) {
  ASSIGN_OR_RETURN(const auto first, ReadOpening<v1::UploadLogRequest>(stream));
  const v1::UploadLogHeader& header = first.header();
  ASSIGN_OR_RETURN(const std::vector<size_t> sizes, FileSizes(header.files()));
  ASSIGN_OR_RETURN(const ReadOptions options, ToReadOptions(header.read(), call));
  for (const std::string& dataset : {header.dataset(), header.traction_dataset()}) {
    if (!dataset.empty()) RETURN_IF_ERROR(CheckDatasetName(dataset, call.owner()));
  }
  ASSIGN_OR_RETURN(call.record.model,
                   service.models.ResolveFor(task_name::kFuel, header.model(), call));

  ASSIGN_OR_RETURN(auto upload, Upload<Blocks>::Receive(call, stream, first, sizes));
  ASSIGN_OR_RETURN(const logs::LogSet set, upload.Parse(call, [&](std::vector<Blocks> blocks) {
    return ReadBlocks(std::move(blocks), header, options);
  }));
  // The samples stay for as long as the caller takes to read.
  size_t sample_bytes = 0;
  for (const logs::JobLog& log : set.jobs)
    sample_bytes += log.samples.size() * sizeof(logs::Sample);
  upload.room = {};
  ASSIGN_OR_RETURN(upload.room, call.admission->upload_bytes.Enter(call.owner(), sample_bytes));

  v1::UploadLogResponse reply;
  for (const std::string& note : set.notes) {
    reply.set_note(note);
    RETURN_IF_ERROR(stream.Write(reply));
  }
  // A job that conflicts with a stored one does not hold back the others.
  absl::Status conflict;
  for (const logs::JobLog& log : set.jobs) {
    const VersionPtr model = service.jobs.rollouts.ChooseForJob(
        header.model(), call.record.model,
        {.machine = log.facts.machine_id, .caller = CallerKey(call)});
    const auto summary = RunJob(service.jobs, call, OpeningFor(log, header, *model), log.samples);
    if (absl::IsAlreadyExists(summary.status())) {
      conflict.Update(summary.status());
      continue;
    }
    ASSIGN_OR_RETURN(*reply.mutable_summary(), summary);
    for (const Problem& warning : set.warnings) AddWarning(warning, reply.mutable_summary());
    RETURN_IF_ERROR(stream.Write(reply));
  }
  if (header.geojson()) RETURN_IF_ERROR(WriteTracks(set, header.no_cleaning(), stream));
  return conflict;
}

}  // namespace furrow
