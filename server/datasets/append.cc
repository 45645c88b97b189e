#include "server/datasets/append.h"

#include <algorithm>
#include <numeric>

#include "engine/data/files/size_limits.h"
#include "engine/data/problem.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/datasets/row_fates.h"
#include "server/datasets/stored_table.h"
#include "server/store/digest.h"

namespace furrow {
namespace {

// Just under a MiB of numbers, so that a segment is usually one part of a blob.
constexpr size_t kSegmentCells = 120000;
// Each segment costs a search for each of its columns, which tells in a table of spectra.
constexpr size_t kLeastSegmentRows = 256;

std::vector<std::span<const size_t>> Runs(const Table& table, std::span<const size_t> rows) {
  const size_t length = std::max(kLeastSegmentRows, kSegmentCells / (table.columns().size() + 1));
  std::vector<std::span<const size_t>> runs;
  for (size_t at = 0; at < rows.size(); at += length) {
    runs.push_back(rows.subspan(at, std::min(length, rows.size() - at)));
  }
  return runs;
}

std::string DigestOf(const NewRows& upload) {
  const Table& table = *upload.identity;
  std::vector<size_t> rows(table.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::string digests;
  for (const auto run : Runs(table, rows)) digests += Sha256(EncodeTable(table.Select(run)));
  for (const uint64_t number : upload.replace_rows) digests += Format(" %d", number);
  return HexSha256(digests);
}

// One append, which may have to catch up with others before it commits.
class Appender {
 public:
  Appender(DatasetStore& store, const Task& task, const NewRows& rows)
      : store_(store),
        task_(task),
        rows_(rows),
        keys_(task, rows.table),
        fates_(store, task, rows, keys_),
        upload_{rows.request_id, DigestOf(rows), rows.source, rows.source_name} {}

  absl::Status Begin() { return fates_.IndexOwnRows(); }

  absl::StatusOr<Appended> Try() {
    ASSIGN_OR_RETURN(DatasetRecord dataset, DatasetToAppendTo(store_, rows_.dataset, rows_.task));
    if (!dataset_id_.empty() && dataset.id != dataset_id_) {
      return absl::NotFoundError(Format("dataset %s was deleted meanwhile", dataset.name));
    }
    dataset_id_ = dataset.id;
    Appended appended{dataset};
    ASSIGN_OR_RETURN(appended.earlier, FindEarlier(dataset));
    if (appended.earlier && IsOnlyARetry(dataset)) {
      if (!rows_.request_id.empty() && appended.earlier->added.value_or(RowRange()).rows > 0) {
        appended.upload = appended.earlier->number;
      }
      ASSIGN_OR_RETURN(appended.removed_before, RowsGoneOf(appended));
      return appended;
    }
    ASSIGN_OR_RETURN(const RowFates::Outcome outcome,
                     fates_.Decide(dataset, appended.earlier.has_value()));
    RETURN_IF_ERROR(Count(outcome, appended));
    const bool changes = !outcome.fresh.empty() || !outcome.replaced.empty();
    if (!changes && (appended.earlier || NeedsNoRecord())) return appended;

    if (changes) RETURN_IF_ERROR(UpdateColumns(outcome, dataset));
    RETURN_IF_ERROR(Stage(outcome.fresh, dataset));
    UploadRecord upload = upload_;
    // The digest is later taken as proof that this upload holds all of the rows without a key.
    if (upload.request_id.empty() && appended.keyless < fates_.keyless_rows()) upload.digest = "";
    ASSIGN_OR_RETURN(appended.dataset, store_.Append(dataset, upload, staged_, rows_.allowance,
                                                     rows_.alongside, outcome.replaced));
    if (changes) appended.upload = appended.dataset.uploads;
    return appended;
  }

 private:
  // Replacing twice does no harm, and going back to earlier values is no retry.
  bool NeedsNoRecord() const {
    return rows_.request_id.empty() && rows_.replace && rows_.replace_rows.empty();
  }

  absl::StatusOr<std::optional<UploadRecord>> FindEarlier(const DatasetRecord& dataset) {
    const bool named = !upload_.request_id.empty();
    if (NeedsNoRecord()) return std::nullopt;
    ASSIGN_OR_RETURN(std::optional<UploadRecord> earlier,
                     EarlierUpload(store_.session(), dataset.id, upload_));
    if (!earlier) return earlier;
    if (earlier->digest != upload_.digest) {
      return absl::AlreadyExistsError(Format("request_id %s already gave dataset %s other rows",
                                             Quoted(upload_.request_id), dataset.name));
    }
    // A file may be uploaded anew after an undo. A late retry and a log must not undo the undo.
    if (earlier->undone && !named && rows_.source == RowSource::kFiles) return std::nullopt;
    return earlier;
  }

  // Otherwise an undo may have taken away rows that the earlier upload found in the dataset.
  bool IsOnlyARetry(const DatasetRecord& dataset) const {
    return dataset.removals == 0 || !rows_.request_id.empty() || !rows_.replace_rows.empty();
  }

  // How many of the rows that the earlier upload added have been removed since.
  absl::StatusOr<size_t> RowsGoneOf(const Appended& appended) {
    if (!appended.earlier || !appended.earlier->added) return 0;
    ASSIGN_OR_RETURN(const std::vector<RowState> states,
                     store_.RowStates(appended.dataset, *appended.earlier->added));
    return states.size() - std::ranges::count(states, RowState::kLive);
  }

  absl::Status Count(const RowFates::Outcome& outcome, Appended& appended) {
    appended.added = outcome.fresh.size();
    appended.keyless =
        std::ranges::count_if(outcome.fresh, [&](size_t row) { return !keys_.HasKey(row); });
    appended.replaced = outcome.replaced.size();
    appended.corrected_before = outcome.corrected_before;
    // Rows without a key are known only by the upload that brought them.
    ASSIGN_OR_RETURN(const size_t gone, RowsGoneOf(appended));
    const size_t keyed = std::min(gone, outcome.removed_before + outcome.corrected_before);
    appended.removed_before =
        outcome.removed_before + std::min(gone - keyed, fates_.keyless_rows());
    return absl::OkStatus();
  }

  absl::Status UpdateColumns(const RowFates::Outcome& outcome, DatasetRecord& dataset) const {
    ASSIGN_OR_RETURN(Table sample, SampleWithout(store_, dataset, outcome.replaced));
    RETURN_IF_ERROR(
        AddToSample(task_, dataset, rows_.table, outcome.fresh, rows_.place_of, sample));
    if (dataset.removed_rows > 0 || !outcome.replaced.empty()) sample = WithoutAbsent(sample);
    dataset.sample = EncodeTable(sample);
    return files::CheckTableSize(
        dataset.LiveRows() + outcome.fresh.size() - outcome.replaced.size(),
        sample.columns().size());
  }

  absl::Status Stage(const std::vector<size_t>& fresh, const DatasetRecord& dataset) {
    if (std::exchange(staged_rows_, fresh) != fresh) staged_.clear();
    size_t bytes = dataset.bytes;
    size_t next = 0;
    for (const auto run : Runs(rows_.table, fresh)) {
      if (next == staged_.size()) {
        std::string entries;
        for (const size_t row : run) entries += keys_.Entry(row);
        ASSIGN_OR_RETURN(staged_.emplace_back(),
                         store_.Stage(run.size(), entries, EncodeTable(rows_.table.Select(run)),
                                      OwnerOf(dataset.name)));
      }
      bytes += staged_[next++].table->size();
      if (bytes > kMaxDatasetBytes) {
        return absl::InvalidArgumentError(Format(
            "dataset %s would pass the limit of %d MiB%s", dataset.name, kMaxDatasetBytes >> 20,
            dataset.removed_rows == 0
                ? ""
                : ", with the removed rows that it keeps for earlier jobs; export it and "
                  "upload that as a new dataset"));
      }
    }
    return absl::OkStatus();
  }

  DatasetStore& store_;
  const Task& task_;
  const NewRows& rows_;
  const RowKeys keys_;
  RowFates fates_;
  const UploadRecord upload_;
  std::string dataset_id_;
  std::vector<StagedSegment> staged_;
  std::vector<size_t> staged_rows_;
};

}  // namespace

absl::StatusOr<Appended> AppendRows(DatasetStore& store, const NewRows& rows) {
  if (rows.table.size() == 0) return absl::InvalidArgumentError("there are no rows to add");
  ASSIGN_OR_RETURN(const Task* task, FindTask(rows.task));
  Appender appender(store, *task, rows);
  RETURN_IF_ERROR(appender.Begin());
  return RetryWhileAborted([&] { return appender.Try(); });
}

absl::StatusOr<DatasetRecord> DatasetToAppendTo(DatasetStore& store, const std::string& name,
                                                const std::string& task) {
  absl::StatusOr<DatasetRecord> dataset = store.Get(name);
  if (absl::IsNotFound(dataset.status())) {
    if (!task.empty()) return DatasetRecord{.name = name, .task = task};
    return MissingField("task", Format("the dataset %s is new, so it needs one", name));
  }
  if (!dataset.ok() || task.empty() || dataset->task == task) return dataset;
  return absl::FailedPreconditionError(
      Format("dataset %s is for %s, not %s", name, dataset->task, task));
}

}  // namespace furrow
