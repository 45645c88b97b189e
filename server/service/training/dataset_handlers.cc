#include "server/service/training/dataset_handlers.h"

#include "server/datasets/append.h"
#include "server/datasets/scan.h"
#include "server/datasets/training_files.h"
#include "server/datasets/undo.h"
#include "server/service/messages/fields.h"
#include "server/service/transfer/upload_header.h"

namespace furrow {
namespace {

void Identify(const DatasetRecord& dataset, v1::Dataset* message) {
  message->set_name(dataset.name);
  message->set_task(dataset.task);
  message->set_rows(dataset.LiveRows());
  message->set_size_bytes(dataset.bytes);
  *message->mutable_create_time() = ToTimestamp(dataset.create_ms);
  *message->mutable_update_time() = ToTimestamp(dataset.update_ms);
}

absl::StatusOr<FileTable> ReadUpload(const Task& task, const v1::UploadHeader& header,
                                     std::vector<std::string> bytes, const ReadOptions& options) {
  std::vector<NamedBytes> files;
  for (const v1::UploadFile& file : header.files()) {
    files.push_back({file.name(), std::move(bytes[files.size()])});
  }
  return ReadTrainingFiles(task, files, options);
}

// Quoted cuts a long name short, as an upload's record counts for a fixed size.
std::string NamesOfFiles(const v1::UploadHeader& header) {
  constexpr size_t kMostBytes = 120;
  const std::string& first = header.files(0).name();
  std::string names = first.size() > kMostBytes ? Quoted(first) : first;
  for (int i = 1; i < header.files_size(); ++i) {
    const std::string& name = header.files(i).name();
    if (names.size() + name.size() > kMostBytes) {
      return Format("%s and %d more", names, header.files_size() - i);
    }
    names.append(", ").append(name);
  }
  return names;
}

// A row is replaced whole, which someone who sends only the wrong column may not expect.
absl::Status NoteLackingColumns(const DatasetRecord& before, const Table& rows,
                                v1::UploadDatasetResponse& reply) {
  constexpr size_t kMostNamed = 8;
  ASSIGN_OR_RETURN(const Table sample, SampleOf(before));
  std::vector<std::string> lacking;
  for (const Column& column : sample.columns()) {
    if (column.Has(0) && rows.Find(column.name) == nullptr && lacking.size() < kMostNamed) {
      lacking.push_back(Quoted(column.name));
    }
  }
  if (lacking.empty()) return absl::OkStatus();
  reply.add_notes(
      Format("Rows are replaced whole, so the new ones have no value in columns such as %s. "
             "Undoing upload %s brings the old ones back.",
             Listed(lacking), reply.upload()));
  return absl::OkStatus();
}

void NoteOutcome(const v1::UploadHeader& header, const Appended& appended,
                 v1::UploadDatasetResponse& reply) {
  const bool corrects = header.replace() || !header.replace_rows().empty();
  if (!corrects && appended.keyless > 0 && appended.dataset.LiveRows() > appended.added) {
    reply.add_notes(
        Format("%d rows have no key, so any of them that the dataset had are now in it twice.",
               appended.keyless));
  }
  // A mistyped key would leave the wrong row beside the right one.
  if (header.replace() && appended.added > appended.replaced) {
    reply.add_notes(Format("%d rows matched no row of the dataset, and were added as new ones.",
                           appended.added - appended.replaced));
  }
  if (reply.rows_removed_before() == 0) return;
  const char* remedy =
      "upload them with --replace, or if they have no key or id, under a new "
      "--request-id";
  if (appended.earlier && !header.request_id().empty()) {
    remedy = "upload them under a new --request-id, and with --replace if they have a key";
  }
  reply.add_notes(Format(
      "%d rows were left out, as they were removed or replaced before. To put them back, %s.",
      reply.rows_removed_before(), remedy));
}

absl::StatusOr<DatasetRecord> RowsToExport(Store& store, const Call& call,
                                           const v1::ExportDatasetRequest& request) {
  if (!request.has_job()) {
    RETURN_IF_ERROR(CheckDatasetName(request.dataset(), call.owner()));
    return store.datasets.Get(request.dataset());
  }
  RETURN_IF_ERROR(CheckId("job", request.job()));
  ASSIGN_OR_RETURN(const TrainingJob job, store.jobs.Get(request.job(), call.owner()));
  return job.dataset;
}

}  // namespace

absl::Status DescribeDataset(const DatasetRecord& dataset, v1::Dataset* message) {
  Identify(dataset, message);
  ASSIGN_OR_RETURN(const Table sample, SampleOf(dataset));
  for (const Column& column : sample.columns()) message->add_columns(column.name);
  return absl::OkStatus();
}

absl::Status UploadDataset(ServiceContext& service, Call& call, Stream& stream) {
  ASSIGN_OR_RETURN(const auto first, ReadOpening<v1::UploadDatasetRequest>(stream));
  const v1::UploadHeader& header = first.header();
  DatasetStore& store = service.store.datasets;
  // All that can be refused is refused before the bytes are sent.
  RETURN_IF_ERROR(AboutField("dataset", CheckDatasetName(header.dataset(), call.owner())));
  RETURN_IF_ERROR(CheckId("request_id", header.request_id()));
  // A device's token may add rows, but not take any away.
  if (header.replace() || !header.replace_rows().empty()) {
    RETURN_IF_ERROR(call.grant->Check(scope::kTrain, "replacing rows"));
  }
  ASSIGN_OR_RETURN(const std::vector<size_t> sizes, FileSizes(header.files()));
  ASSIGN_OR_RETURN(const DatasetRecord dataset,
                   DatasetToAppendTo(store, header.dataset(), header.task()));
  ASSIGN_OR_RETURN(const Task* task, FindTask(dataset.task));
  ASSIGN_OR_RETURN(ReadOptions options, ToReadOptions(header.read(), call));
  ASSIGN_OR_RETURN(options, ForAppendingTo(dataset, std::move(options)));

  ASSIGN_OR_RETURN(auto upload, Upload<>::Receive(call, stream, first, sizes));
  ASSIGN_OR_RETURN(const FileTable read, upload.Parse(call, [&](std::vector<std::string> files) {
    return ReadUpload(*task, header, std::move(files), options);
  }));
  const auto place_of = [&](size_t row) {
    const Origin origin = read.origins[row];
    return Format("%s line %d", header.files(static_cast<int>(origin.file)).name(), origin.line);
  };
  RETURN_IF_ERROR(call.CheckWanted());
  ASSIGN_OR_RETURN(
      const Appended appended,
      AppendRows(store, {.dataset = dataset.name,
                         .task = dataset.task,
                         .request_id = header.request_id(),
                         .table = read.table,
                         .place_of = place_of,
                         .allowance = call.grant->allowance(),
                         .source_name = NamesOfFiles(header),
                         .replace = header.replace(),
                         .replace_rows = {header.replace_rows().data(),
                                          static_cast<size_t>(header.replace_rows_size())}}));
  call.record.rows = appended.added;
  v1::UploadDatasetResponse reply;
  RETURN_IF_ERROR(DescribeDataset(appended.dataset, reply.mutable_dataset()));
  reply.set_rows_added(appended.added);
  reply.set_rows_replaced(appended.replaced);
  reply.set_rows_removed_before(appended.removed_before + appended.corrected_before);
  reply.set_rows_repeated(read.table.size() - appended.added - reply.rows_removed_before());
  if (appended.upload > 0) reply.set_upload(UploadId(appended.dataset, appended.upload));
  reply.mutable_notes()->Assign(read.notes.begin(), read.notes.end());
  NoteOutcome(header, appended, reply);
  if (appended.replaced > 0) RETURN_IF_ERROR(NoteLackingColumns(dataset, read.table, reply));
  return stream.Write(reply);
}

absl::Status GetDataset(ServiceContext& service, Call& call, const v1::GetDatasetRequest& request,
                        v1::Dataset* response) {
  RETURN_IF_ERROR(CheckDatasetName(request.dataset(), call.owner()));
  ASSIGN_OR_RETURN(const DatasetRecord dataset, service.store.datasets.Get(request.dataset()));
  return DescribeDataset(dataset, response);
}

absl::Status ListDatasets(ServiceContext& service, Call& call,
                          const v1::ListDatasetsRequest& request,
                          v1::ListDatasetsResponse* response) {
  ASSIGN_OR_RETURN(const size_t size, PageSize(request.page_size()));
  const std::string& after = request.page_token();
  if (!after.empty() && !CheckDatasetName(after).ok()) return BadPageToken();
  ASSIGN_OR_RETURN(std::vector<DatasetRecord> page,
                   service.store.datasets.List(after, size + 1, call.owner()));
  response->set_next_page_token(
      EndPage(page, size, [](const DatasetRecord& last) { return last.name; }));
  for (const DatasetRecord& dataset : page) Identify(dataset, response->add_datasets());
  return absl::OkStatus();
}

absl::Status ExportDataset(ServiceContext& service, Call& call,
                           const v1::ExportDatasetRequest& request, Stream& stream) {
  ASSIGN_OR_RETURN(const DatasetRecord dataset, RowsToExport(service.store, call, request));
  return WriteDatasetCsv(service.store.datasets, dataset,
                         [&](std::string_view text) { return WriteChunks(stream, text); });
}

absl::Status DeleteDataset(ServiceContext& service, Call& call,
                           const v1::DeleteDatasetRequest& request,
                           google::protobuf::Empty* /*response*/) {
  RETURN_IF_ERROR(CheckDatasetName(request.dataset(), call.owner()));
  return service.store.datasets.Delete(request.dataset());
}

}  // namespace furrow
