#include "server/service/training/row_handlers.h"

#include "server/datasets/row_keys.h"
#include "server/datasets/scan.h"
#include "server/datasets/training_files.h"
#include "server/datasets/undo.h"
#include "server/service/messages/fields.h"
#include "server/service/training/dataset_handlers.h"
#include "server/service/transfer/input_files.h"
#include "server/service/transfer/upload_header.h"

namespace furrow {
namespace {

absl::StatusOr<DatasetRecord> CallersDataset(ServiceContext& service, const Call& call,
                                             const std::string& name) {
  RETURN_IF_ERROR(AboutField("dataset", CheckDatasetName(name, call.owner())));
  return service.store.datasets.Get(name);
}

absl::Status ListColumns(const DatasetRecord& dataset, v1::ListRowsResponse* response) {
  ASSIGN_OR_RETURN(const Task* task, FindTask(dataset.task));
  ASSIGN_OR_RETURN(const Table sample, SampleOf(dataset));
  for (const Column& column : sample.columns()) response->add_columns(column.name);
  for (const Column* column : RowKeys(*task, sample).KeyColumns(0)) {
    response->add_key_columns(column->name);
  }
  return absl::OkStatus();
}

// A page of spectra ends early, so that any client accepts the reply.
absl::Status ListCells(DatasetStore& store, const DatasetRecord& dataset,
                       std::span<const size_t> rows, v1::ListRowsResponse* response) {
  size_t bytes = response->ByteSizeLong();
  const auto list = [&](const Table& part, std::span<const size_t> listed) {
    std::vector<const Column*> columns;
    for (const std::string& name : response->columns()) columns.push_back(part.Find(name));
    for (size_t i = 0; i < part.size(); ++i) {
      v1::DatasetRow row;
      row.set_number(listed[i] + 1);
      for (const Column* column : columns)
        row.add_cells(column == nullptr ? "" : column->TextAt(i));
      bytes += row.ByteSizeLong();
      if (bytes > kMaxReplyBytes / 2 && !response->rows().empty()) return EndOfScan();
      *response->add_rows() = std::move(row);
    }
    return absl::OkStatus();
  };
  return ForEachPartOf(store, dataset, rows, list);
}

absl::StatusOr<Removed> RemoveRowsOfFiles(DatasetStore& store, const Call& call,
                                          const DatasetRecord& dataset,
                                          const v1::RemoveRowsRequest& request) {
  ASSIGN_OR_RETURN(const Task* task, FindTask(dataset.task));
  ASSIGN_OR_RETURN(ReadOptions options, ToReadOptions(request.read(), call));
  // By the same rules as an upload, so that the file of one names exactly the rows that it added.
  ASSIGN_OR_RETURN(options, ForAppendingTo(dataset, std::move(options)));
  // Nothing of it is stored, so a remark may stand in a column of its own.
  options.mixed_columns.reset();
  ASSIGN_OR_RETURN(const std::vector<NamedBytes> files, FilesOf(request.files()));
  FileTable read;
  {
    ASSIGN_OR_RETURN(const Ticket turn, TakeTurnToRead(call));
    ASSIGN_OR_RETURN(read, ReadTrainingFiles(*task, files, options));
  }
  const PlaceOfRow place_of = [&](size_t row) {
    return Format("%s line %d", files[read.origins[row].file].name, read.origins[row].line);
  };
  const auto find = [&](const DatasetRecord& now) -> absl::StatusOr<FoundRows> {
    ASSIGN_OR_RETURN(FoundRows found, FindRowsLike(store, now, read.table, place_of));
    RETURN_IF_ERROR(call.CheckWanted());
    found.notes.insert(found.notes.begin(), read.notes.begin(), read.notes.end());
    return found;
  };
  return RemoveFound(store, dataset, find);
}

absl::StatusOr<Removed> RemoveAsAsked(DatasetStore& store, const Call& call,
                                      const DatasetRecord& dataset,
                                      const v1::RemoveRowsRequest& request) {
  const std::array given = {!request.files().empty(), !request.row_numbers().empty(),
                            !request.upload().empty()};
  if (const auto ways = std::ranges::count(given, true); ways != 1) {
    return absl::InvalidArgumentError(
        Format("say what to remove with one of files, row_numbers and upload; this request has %s",
               ways == 0 ? "none" : "several"));
  }
  if (!request.upload().empty()) return UndoUpload(store, dataset, request.upload());
  if (!request.files().empty()) return RemoveRowsOfFiles(store, call, dataset, request);
  const std::span<const uint64_t> numbers(request.row_numbers().data(), request.row_numbers_size());
  return RemoveFound(store, dataset, [&](const DatasetRecord& now) {
    return FindRowsByNumber(store, now, numbers);
  });
}

void DescribeUpload(const DatasetRecord& dataset, const UploadRecord& upload, v1::Upload* message) {
  message->set_id(UploadId(dataset, upload.number));
  message->set_source(upload.added ? upload.source_name : "an earlier release; cannot be undone");
  message->set_rows_added(upload.added.value_or(RowRange()).rows);
  message->set_rows_replaced(upload.replaced_rows);
  message->set_undone(upload.undone);
  if (upload.create_ms > 0) *message->mutable_create_time() = ToTimestamp(upload.create_ms);
}

}  // namespace

absl::Status ListRows(ServiceContext& service, Call& call, const v1::ListRowsRequest& request,
                      v1::ListRowsResponse* response) {
  DatasetStore& store = service.store.datasets;
  ASSIGN_OR_RETURN(const size_t size, PageSize(request.page_size()));
  // A token is the number of the last row listed, and so the place of the next.
  size_t first_row = 0;
  if (!request.page_token().empty()) {
    ASSIGN_OR_RETURN(first_row, NumberBefore(request.page_token()));
  }
  ASSIGN_OR_RETURN(const DatasetRecord dataset, CallersDataset(service, call, request.dataset()));
  RETURN_IF_ERROR(ListColumns(dataset, response));
  ASSIGN_OR_RETURN(const std::vector<size_t> rows,
                   NextLiveRows(store, dataset, first_row, size + 1));
  RETURN_IF_ERROR(
      ListCells(store, dataset, std::span(rows).first(std::min(size, rows.size())), response));
  if (const size_t listed = response->rows_size(); listed < rows.size()) {
    response->set_next_page_token(std::to_string(rows[listed - 1] + 1));
  }
  return absl::OkStatus();
}

absl::Status ListUploads(ServiceContext& service, Call& call, const v1::ListUploadsRequest& request,
                         v1::ListUploadsResponse* response) {
  ASSIGN_OR_RETURN(const size_t size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(const int64_t before, NumberBefore(request.page_token()));
  ASSIGN_OR_RETURN(const DatasetRecord dataset, CallersDataset(service, call, request.dataset()));
  ASSIGN_OR_RETURN(std::vector<UploadRecord> page,
                   UploadsBefore(service.store.database, dataset.id, before, size + 1));
  response->set_next_page_token(
      EndPage(page, size, [](const UploadRecord& last) { return std::to_string(last.number); }));
  for (const UploadRecord& upload : page) DescribeUpload(dataset, upload, response->add_uploads());
  return absl::OkStatus();
}

absl::Status RemoveRows(ServiceContext& service, Call& call, const v1::RemoveRowsRequest& request,
                        v1::RemoveRowsResponse* response) {
  ASSIGN_OR_RETURN(const DatasetRecord dataset, CallersDataset(service, call, request.dataset()));
  ASSIGN_OR_RETURN(const Removed removed,
                   RemoveAsAsked(service.store.datasets, call, dataset, request));
  call.record.rows = removed.removed;
  response->set_rows_removed(removed.removed);
  response->set_rows_restored(removed.restored);
  response->set_rows_not_found(removed.missing);
  response->mutable_notes()->Assign(removed.notes.begin(), removed.notes.end());
  return DescribeDataset(removed.dataset, response->mutable_dataset());
}

}  // namespace furrow
