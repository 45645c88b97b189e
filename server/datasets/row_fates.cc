#include "server/datasets/row_fates.h"

#include <algorithm>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/datasets/find_rows.h"
#include "server/datasets/pair_by_id.h"
#include "server/datasets/scan.h"

namespace furrow {

absl::Status RowFates::IndexOwnRows() {
  for (size_t row = 0; row < rows_.table.size(); ++row) {
    if (!keys_.HasKey(row)) {
      keyless_.push_back(row);
      continue;
    }
    const size_t first =
        row_of_key_.try_emplace(RowKeys::KeyOf(keys_.Entry(row)), row).first->second;
    if (first == row) keyed_.push_back(row);
    if (keys_.Entry(first) == keys_.Entry(row)) continue;
    return absl::InvalidArgumentError(Format(
        "%s: %s is also on %s, with other values: %s", rows_.place_of(row), keys_.Describe(row),
        rows_.place_of(first), keys_.Difference(row, rows_.table, first)));
  }
  if (!keyed_.empty()) stored_.resize(rows_.table.size());
  return absl::OkStatus();
}

absl::StatusOr<RowFates::Outcome> RowFates::Decide(const DatasetRecord& dataset, bool sent_before) {
  ASSIGN_OR_RETURN(numbered_, RowsToReplace(dataset));
  RETURN_IF_ERROR(ReadKeys(dataset));
  Outcome outcome{.replaced = numbered_};
  for (const size_t row : keyed_) RETURN_IF_ERROR(DecideRow(row, sent_before, outcome));
  if (rows_.replace && numbered_.empty() && !keyless_.empty()) {
    ASSIGN_OR_RETURN(const Pairing pairing, PairById(store_, task_, dataset, rows_, keyless_));
    std::ranges::copy(pairing.fresh, std::back_inserter(outcome.fresh));
    std::ranges::copy(pairing.replaced, std::back_inserter(outcome.replaced));
  } else if (!sent_before) {
    std::ranges::copy(keyless_, std::back_inserter(outcome.fresh));
  }
  std::ranges::sort(outcome.fresh);
  std::ranges::sort(outcome.replaced);
  return outcome;
}

// An edit of a row that someone else has just changed must not go in beside theirs.
absl::StatusOr<std::vector<size_t>> RowFates::RowsToReplace(const DatasetRecord& dataset) {
  ASSIGN_OR_RETURN(FoundRows found, FindRowsByNumber(store_, dataset, rows_.replace_rows));
  if (found.missing == 0) return std::move(found.rows);
  return absl::FailedPreconditionError(
      Format("replace_rows: %s Nothing was changed.", found.notes.front()));
}

absl::Status RowFates::ReadKeys(const DatasetRecord& dataset) {
  const DatasetRecord before = std::exchange(read_, dataset);
  size_t first_row = before.rows;
  if (before.removals != dataset.removals) {
    first_row = 0;
    std::ranges::fill(stored_, Stored());
  }
  if (keyed_.empty() || first_row == dataset.rows) return absl::OkStatus();
  if (rows_.key_cache != nullptr) {
    ASSIGN_OR_RETURN(const KeyCache::Keys* cached, rows_.key_cache->Of(store_, dataset));
    const auto may_be_stored = [&](const auto& own) { return cached->MayHave(own.first); };
    if (std::ranges::none_of(row_of_key_, may_be_stored)) return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(std::vector<RowState> states, store_.RowStates(dataset));
  for (const size_t row : numbered_) states[row] = RowState::kReplaced;
  return ForEachSegment(store_, dataset, first_row, [&](const Segment& segment) {
    for (size_t i = 0; i < segment.rows; ++i) {
      const std::string_view entry = RowKeys::EntryAt(segment.row_keys, i);
      const auto same = row_of_key_.find(RowKeys::KeyOf(entry));
      if (same == row_of_key_.end()) continue;
      const bool equal = entry == keys_.Entry(same->second);
      Stored& stored = stored_[same->second];
      if (const size_t row = segment.first_row + i; states[row] == RowState::kLive) {
        stored.live_row = row;
        stored.live_is_equal = equal;
      } else if (IsCorrected(states[row])) {
        stored.corrected = true;
        stored.corrected_is_equal |= equal;
      }
    }
    return absl::OkStatus();
  });
}

absl::Status RowFates::DecideRow(size_t row, bool sent_before, Outcome& outcome) {
  const Stored& stored = stored_[row];
  if (stored.live_is_equal) return absl::OkStatus();
  // A log's figures vary with the model and the release, so its key alone tells it.
  const bool logged = rows_.source == RowSource::kLog;
  const bool plain_file = rows_.source == RowSource::kFiles && !rows_.replace && numbered_.empty();
  const bool refused = logged ? stored.corrected : plain_file && stored.corrected_is_equal;
  if (!stored.live_row) {
    if (refused || (logged && sent_before)) {
      ++outcome.removed_before;
    } else {
      outcome.fresh.push_back(row);
    }
  } else if (refused) {
    ++outcome.corrected_before;
  } else if (rows_.replace) {
    outcome.fresh.push_back(row);
    outcome.replaced.push_back(*stored.live_row);
  } else if (!logged || !sent_before) {
    return CheckAgrees(row, *stored.live_row);
  }
  return absl::OkStatus();
}

absl::Status RowFates::CheckAgrees(size_t row, size_t stored_row) {
  const auto check = [&](const Table& stored, auto /*rows*/) {
    if (rows_.agrees && rows_.agrees(stored, 0)) return absl::OkStatus();
    return absl::AlreadyExistsError(Format(
        "%s: dataset %s already has %s, with other values: %s. Nothing was added.%s",
        rows_.place_of(row), rows_.dataset, keys_.Describe(row), keys_.Difference(row, stored, 0),
        rows_.source == RowSource::kFiles ? " To correct the stored rows, add --replace." : ""));
  };
  return ForEachPartOf(store_, read_, std::array{stored_row}, check);
}

}  // namespace furrow
