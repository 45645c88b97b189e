#include <iostream>

#include "clients/cli/commands/upkeep_commands.h"
#include "clients/cli/io/input.h"
#include "clients/cli/remote/upload.h"
#include "clients/cli/reports/message_sheet.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

// Gives `take` each page of the dataset's first `limit` rows.
absl::Status ForEachRowPage(const ManageFlags& common, size_t limit,
                            const std::function<void(const v1::ListRowsResponse&)>& take) {
  constexpr size_t kMostRowsInPage = 1000;
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(common.service));
  v1::ListRowsRequest request;
  request.set_dataset(common.subject);
  v1::ListRowsResponse page;
  do {
    request.set_page_size(static_cast<int>(std::min(limit, kMostRowsInPage)));
    request.set_page_token(page.next_page_token());
    RETURN_IF_ERROR(connection.Call(&TrainingStub::ListRows, request, &page));
    take(page);
    limit -= std::min<size_t>(limit, page.rows_size());
  } while (limit > 0 && !page.next_page_token().empty());
  return absl::OkStatus();
}

// An upload between two pages may add columns, so each line is fitted to the header.
void AddRowLines(const v1::ListRowsResponse& page, Sheet& sheet) {
  if (sheet.empty()) {
    sheet.push_back({"row"});
    sheet[0].insert(sheet[0].end(), page.columns().begin(), page.columns().end());
  }
  for (const v1::DatasetRow& row : page.rows()) {
    std::vector<std::string> cells = {std::to_string(row.number())};
    cells.insert(cells.end(), row.cells().begin(), row.cells().end());
    cells.resize(sheet[0].size());
    sheet.push_back(std::move(cells));
  }
}

// A page at a time, as a dataset may have millions of rows.
absl::Status WriteRowsAsCsv(const ManageFlags& common, size_t limit) {
  Sheet sheet;
  return ForEachRowPage(common, limit, [&](const v1::ListRowsResponse& page) {
    const size_t written = sheet.size();
    AddRowLines(page, sheet);
    for (size_t line = written; line < sheet.size(); ++line) WriteCsvLine(sheet[line], std::cout);
    sheet.resize(1);
  });
}

absl::StatusOr<v1::RemoveRowsRequest> RemovalOf(const RemovalFlags& flags) {
  if (flags.files.empty() && flags.rows.empty() && flags.upload.empty()) {
    return absl::InvalidArgumentError(
        "say what to remove: files with the rows' keys, --row N as `datasets rows` numbers them, "
        "or --upload ID as `datasets uploads` lists them");
  }
  ASSIGN_OR_RETURN(std::vector<NamedBytes> files, LoadFiles(flags.files));
  if (BytesIn(files) > kMostAttachedBytes) {
    return absl::InvalidArgumentError(
        Format("the files pass the limit of %d MiB; keep only their key columns, or split them",
               kMaxRequestBytes >> 20));
  }
  v1::RemoveRowsRequest request;
  if (!files.empty()) *request.mutable_read() = SettingsOf(flags.read);
  AttachFiles(std::move(files), request);
  request.mutable_row_numbers()->Assign(flags.rows.begin(), flags.rows.end());
  request.set_upload(flags.upload);
  return request;
}

std::string RemovalSummary(const v1::RemoveRowsResponse& removed) {
  std::string line = Format("dataset %s has %d rows: %d removed", removed.dataset().name(),
                            removed.dataset().rows(), removed.rows_removed());
  if (removed.rows_restored() > 0) line += Format(", %d brought back", removed.rows_restored());
  if (removed.rows_not_found() > 0) line += Format(", %d not found", removed.rows_not_found());
  return line;
}

}  // namespace

absl::Status RunDatasetsRows(std::optional<size_t> limit, const ManageFlags& common) {
  const size_t most = limit.value_or(SIZE_MAX);
  if (common.format == OutputFormat::kCsv) return WriteRowsAsCsv(common, most);
  v1::ListRowsResponse all;
  RETURN_IF_ERROR(ForEachRowPage(common, most, [&](const v1::ListRowsResponse& page) {
    all.clear_columns();
    all.clear_key_columns();
    all.clear_next_page_token();
    all.MergeFrom(page);
  }));
  Sheet sheet;
  AddRowLines(all, sheet);
  WriteSheetOrJson(sheet, all, common.format, std::cout);
  return absl::OkStatus();
}

absl::Status RunDatasetsUploads(const ManageFlags& common) {
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(common.service));
  v1::ListUploadsRequest request;
  request.set_dataset(common.subject);
  ASSIGN_OR_RETURN(const auto all, connection.List(&TrainingStub::ListUploads, request));
  const MessageSheet sheet(*v1::Upload::descriptor(), {}, common.format, UnitSystem::kMetric);
  WriteFilledOrJson(sheet.Of(all.uploads()), /*key_columns=*/1, all, common.format, std::cout);
  return absl::OkStatus();
}

absl::Status RunDatasetsRemove(const RemovalFlags& flags, const ManageFlags& common) {
  ASSIGN_OR_RETURN(v1::RemoveRowsRequest request, RemovalOf(flags));
  request.set_dataset(common.subject);
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(common.service));
  v1::RemoveRowsResponse removed;
  RETURN_IF_ERROR(connection.Call(&TrainingStub::RemoveRows, request, &removed));
  for (const std::string& note : removed.notes()) Tell("note", note);
  WriteLineOrJson(RemovalSummary(removed), removed, common.format, std::cout);
  return absl::OkStatus();
}

}  // namespace furrow
