#include "server/datasets/pair_by_id.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "absl/strings/ascii.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/datasets/find_rows.h"
#include "server/datasets/row_keys.h"
#include "server/datasets/scan.h"

namespace furrow {
namespace {

// For training, the readers leave a header such as "Sample ID" as it is.
const Column* IdColumnOf(const Table& table) {
  for (const std::string_view wanted :
       {"id", "jobid", "sampleid", "sampleno", "samplename", "samplecode", "sample"}) {
    for (const Column& column : table.columns()) {
      std::string letters = absl::AsciiStrToLower(column.name);
      std::erase_if(letters, [](char letter) { return !absl::ascii_isalnum(letter); });
      if (letters == wanted) return &column;
    }
  }
  return nullptr;
}

// The rows with one id.
struct Namesakes {
  size_t first_row = 0;  // in the upload
  size_t uploaded = 0;
  size_t stored = 0;
  // Those that the other side does not have as they are.
  std::multimap<std::string, size_t> fresh;  // by their cells
  std::vector<size_t> outdated;
};

class IdPairer {
 public:
  IdPairer(const Task& task, const NewRows& upload)
      : task_(task), upload_(upload), ids_(IdColumnOf(upload.table)) {
    for (const Column& column : upload.table.columns()) names_.push_back(column.name);
  }

  absl::Status AddUploaded(std::span<const size_t> rows) {
    const CellTexts cells(upload_.table, names_);
    for (const size_t row : rows) {
      if (ids_ == nullptr || !ids_->Has(row)) {
        return absl::InvalidArgumentError(Format(
            "%s has neither a whole key nor an id, so nothing says which row it replaces. "
            "Remove the wrong row by its number, and upload the right one without --replace.",
            upload_.place_of(row)));
      }
      Namesakes& group = by_id_.try_emplace(ids_->TextAt(row), Namesakes{row}).first->second;
      ++group.uploaded;
      group.fresh.emplace(cells.Of(row), row);
    }
    return absl::OkStatus();
  }

  absl::Status AddStored(const Table& part, std::span<const size_t> rows) {
    const Column* ids = IdColumnOf(part);
    if (const Column* same_name = part.Find(ids_->name)) ids = same_name;
    if (ids == nullptr) return absl::OkStatus();
    const CellTexts cells(part, names_);
    for (size_t i = 0; i < part.size(); ++i) {
      const auto found = by_id_.find(ids->TextAt(i));
      if (found == by_id_.end()) continue;
      Namesakes& group = found->second;
      ++group.stored;
      const auto equal = group.fresh.find(cells.Of(i));
      if (equal != group.fresh.end() && !cells.HasOtherValues(i)) {
        group.fresh.erase(equal);
        continue;
      }
      const Table stored = part.Select(std::array{i});
      if (const RowKeys keys(task_, stored); keys.HasKey(0)) {
        return absl::InvalidArgumentError(
            Format("%s lacks a part of its key. The stored row with its id has %s.",
                   upload_.place_of(group.first_row), keys.Describe(0)));
      }
      group.outdated.push_back(rows[i]);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Pairing> Pair() const {
    Pairing pairing;
    const Namesakes* unclear = nullptr;
    for (const auto& [id, group] : by_id_) {
      if (group.fresh.empty()) continue;
      const bool clear = group.outdated.empty() || group.stored == group.uploaded;
      if (!clear && (unclear == nullptr || group.first_row < unclear->first_row)) unclear = &group;
      for (const auto& [cells, row] : group.fresh) pairing.fresh.push_back(row);
      std::ranges::copy(group.outdated, std::back_inserter(pairing.replaced));
    }
    if (unclear == nullptr) return pairing;
    return absl::FailedPreconditionError(Format(
        "%s: %s is on %d rows here and on %d of dataset %s, so it does not say which to "
        "replace. Upload all of its rows, with the wrong ones corrected. Nothing was changed.",
        upload_.place_of(unclear->first_row), DescribeCells(std::array{ids_}, unclear->first_row),
        unclear->uploaded, unclear->stored, upload_.dataset));
  }

 private:
  const Task& task_;
  const NewRows& upload_;
  const Column* ids_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, Namesakes> by_id_;
};

}  // namespace

absl::StatusOr<Pairing> PairById(DatasetStore& store, const Task& task,
                                 const DatasetRecord& dataset, const NewRows& upload,
                                 std::span<const size_t> keyless) {
  IdPairer pairer(task, upload);
  RETURN_IF_ERROR(pairer.AddUploaded(keyless));
  RETURN_IF_ERROR(ForEachLivePart(store, dataset, std::bind_front(&IdPairer::AddStored, &pairer)));
  return pairer.Pair();
}

}  // namespace furrow
