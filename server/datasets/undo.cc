#include "server/datasets/undo.h"

#include <algorithm>
#include <numeric>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "engine/data/files/size_limits.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/datasets/append.h"
#include "server/datasets/row_keys.h"
#include "server/datasets/scan.h"
#include "server/datasets/stored_table.h"

namespace furrow {
namespace {

absl::StatusOr<UploadRecord> UploadWithId(DatasetStore& store, const DatasetRecord& dataset,
                                          const std::string& id) {
  int64_t number = 0;
  if (absl::SimpleAtoi(id.substr(0, id.find('-')), &number) && id == UploadId(dataset, number)) {
    ASSIGN_OR_RETURN(std::optional<UploadRecord> upload,
                     FindUpload(store.session(), dataset.id, number));
    if (upload) return *std::move(upload);
  }
  return absl::NotFoundError(
      Format("dataset %s has no upload %s; `furrow datasets uploads` lists "
             "their ids",
             dataset.name, Quoted(id)));
}

// One attempt, on the dataset as it was read.
class Undoing {
 public:
  Undoing(DatasetStore& store, DatasetRecord dataset, UploadRecord upload)
      : store_(store), dataset_(std::move(dataset)), upload_(std::move(upload)) {}

  absl::StatusOr<Removed> Run() {
    if (upload_.undone) {
      return Removed{.dataset = dataset_, .notes = {"This upload has been undone already."}};
    }
    if (!upload_.added) {
      return Blocked(
          "an earlier release stored it, and did not record which rows it added. Remove them with "
          "the file that was uploaded, or by number.");
    }
    added_ = *upload_.added;
    RETURN_IF_ERROR(GatherRows());
    RETURN_IF_ERROR(CheckKeysAreFree());
    RETURN_IF_ERROR(UpdateColumns());
    // A log may come again unasked, and a fleet revises its jobs, so their rows must stay out.
    const RowState cause =
        upload_.source == RowSource::kFiles ? RowState::kUndone : RowState::kRemoved;
    Removed removed{.removed = going_.size(),
                    .restored = returning_.size(),
                    .missing = added_.rows - going_.size()};
    ASSIGN_OR_RETURN(removed.dataset, store_.Undo(dataset_, upload_, {cause, going_}));
    if (removed.missing > 0) {
      removed.notes.push_back(Format("%d of its rows had been removed%s before.", removed.missing,
                                     upload_.source == RowSource::kFleet ? " or revised" : ""));
    }
    return removed;
  }

 private:
  absl::Status Blocked(std::string_view reason) const {
    return absl::FailedPreconditionError(
        Format("upload %s cannot be undone: %s", UploadId(dataset_, upload_.number), reason));
  }

  bool IsOwn(size_t row) const {
    return row >= added_.first_row && row < added_.first_row + added_.rows;
  }

  absl::Status GatherRows() {
    ASSIGN_OR_RETURN(states_, store_.RowStates(dataset_));
    for (size_t row = added_.first_row; row < states_.size() && IsOwn(row); ++row) {
      if (states_[row] == RowState::kLive) going_.push_back(row);
    }
    ASSIGN_OR_RETURN(const std::vector<Removal> removals,
                     RemovalsIn(store_.session(), dataset_.id, dataset_.removals,
                                {0, added_.first_row + added_.rows}));
    int64_t latest_in_the_way = 0;
    for (const Removal& removal : removals) {
      if (removal.upload == upload_.number) {
        std::ranges::copy(removal.rows, std::back_inserter(returning_));
      } else if (removal.rows.back() >= added_.first_row) {
        latest_in_the_way = std::max(latest_in_the_way, removal.upload);
      }
    }
    std::ranges::sort(returning_);
    if (latest_in_the_way == 0) return absl::OkStatus();
    return Blocked(Format("upload %s has replaced some of its rows since. Undo that one first.",
                          UploadId(dataset_, latest_in_the_way)));
  }

  // A row that returns is older than any that has taken its key, so one pass meets it first.
  absl::Status CheckKeysAreFree() {
    if (returning_.empty()) return absl::OkStatus();
    const std::string no_key(RowKeys::kKeyBytes, '\0');
    absl::flat_hash_map<std::string, size_t> returning_keys;
    return ForEachSegment(store_, dataset_, 0, [&](const Segment& segment) {
      for (size_t i = 0; i < segment.rows && !segment.row_keys.empty(); ++i) {
        const size_t row = segment.first_row + i;
        const std::string_view key = RowKeys::KeyOf(RowKeys::EntryAt(segment.row_keys, i));
        if (key == no_key || IsOwn(row)) continue;
        if (states_[row] != RowState::kLive) {
          if (std::ranges::binary_search(returning_, row)) returning_keys.emplace(key, row);
          continue;
        }
        const auto rival = returning_keys.find(absl::string_view(key.data(), key.size()));
        if (rival == returning_keys.end()) continue;
        return Blocked(
            Format("it would bring back row %d, whose key the later row %d has now. "
                   "Remove that row first.",
                   rival->second + 1, row + 1));
      }
      return absl::OkStatus();
    });
  }

  absl::Status UpdateColumns() {
    ASSIGN_OR_RETURN(const Task* task, FindTask(dataset_.task));
    ASSIGN_OR_RETURN(Table sample, SampleWithout(store_, dataset_, going_));
    const auto add = [&](const Table& part, std::span<const size_t> rows) {
      std::vector<size_t> all(part.size());
      std::iota(all.begin(), all.end(), 0);
      const auto place_of = [&](size_t i) { return Format("row %d", rows[i] + 1); };
      const absl::Status fits = AddToSample(*task, dataset_, part, all, place_of, sample);
      if (fits.ok()) return absl::OkStatus();
      return Blocked(
          Format("the rows that it replaced do not go with later ones. %s", fits.message()));
    };
    RETURN_IF_ERROR(ForEachPartOf(store_, dataset_, returning_, add));
    sample = WithoutAbsent(sample);
    dataset_.sample = EncodeTable(sample);
    return files::CheckTableSize(dataset_.LiveRows() - going_.size() + returning_.size(),
                                 sample.columns().size());
  }

  DatasetStore& store_;
  DatasetRecord dataset_;
  const UploadRecord upload_;
  RowRange added_;
  std::vector<RowState> states_;
  std::vector<size_t> going_;
  std::vector<size_t> returning_;
};

}  // namespace

std::string UploadId(const DatasetRecord& dataset, int64_t number) {
  return Format("%d-%s", number, dataset.id.substr(0, 6));
}

absl::StatusOr<Removed> UndoUpload(DatasetStore& store, const DatasetRecord& dataset,
                                   const std::string& upload_id) {
  return RetryWhileAborted([&]() -> absl::StatusOr<Removed> {
    ASSIGN_OR_RETURN(DatasetRecord now, Reread(store, dataset));
    ASSIGN_OR_RETURN(UploadRecord upload, UploadWithId(store, now, upload_id));
    return Undoing(store, std::move(now), std::move(upload)).Run();
  });
}

}  // namespace furrow
