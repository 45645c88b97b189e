#include "clients/cli/remote/upload.h"

#include "absl/strings/escaping.h"
#include "clients/cli/io/output.h"
#include "engine/data/text.h"

namespace furrow {

v1::UploadDatasetRequest UploadOpening(const UploadFlags& flags,
                                       const std::vector<NamedBytes>& files) {
  v1::UploadDatasetRequest opening;
  v1::UploadHeader& header = *opening.mutable_header();
  header.set_dataset(flags.dataset);
  header.set_task(flags.task);
  header.set_request_id(flags.request_id);
  header.set_replace(flags.replace);
  header.mutable_replace_rows()->Assign(flags.replace_rows.begin(), flags.replace_rows.end());
  for (const NamedBytes& file : files) {
    v1::UploadFile& listed = *header.add_files();
    listed.set_name(EscapedUnlessUtf8(file.name));
    listed.set_size_bytes(file.bytes.size());
  }
  *header.mutable_read() = SettingsOf(flags.read);
  header.mutable_read()->mutable_mixed_columns()->Assign(flags.mixed.begin(), flags.mixed.end());
  return opening;
}

v1::ReadSettings SettingsOf(const ReadOptions& options) {
  v1::ReadSettings read;
  read.mutable_map()->Assign(options.maps.begin(), options.maps.end());
  read.mutable_set()->Assign(options.sets.begin(), options.sets.end());
  read.set_sheet(options.sheet);
  read.set_time_zone(options.time_zone);
  if (options.date_order == DateOrder::kDayFirst) read.set_date_order("dmy");
  if (options.date_order == DateOrder::kMonthFirst) read.set_date_order("mdy");
  if (options.date_order == DateOrder::kYearFirst) read.set_date_order("ymd");
  if (options.decimal != DecimalMark::kUnknown) {
    read.set_decimal(options.decimal == DecimalMark::kPoint ? "point" : "comma");
  }
  return read;
}

absl::StatusOr<v1::UploadDatasetResponse> UploadFiles(const Connection& connection,
                                                      const v1::UploadDatasetRequest& opening,
                                                      std::vector<NamedBytes> files) {
  ASSIGN_OR_RETURN(v1::UploadDatasetResponse reply,
                   connection.Send(&TrainingStub::UploadDataset, opening, std::move(files)));
  for (const std::string& note : reply.notes()) Tell("note", note);
  return reply;
}

std::string Summary(const v1::UploadDatasetResponse& uploaded) {
  std::string line =
      Format("dataset %s has %d rows: %d added, %d there already", uploaded.dataset().name(),
             uploaded.dataset().rows(), uploaded.rows_added(), uploaded.rows_repeated());
  if (uploaded.rows_replaced() > 0) line += Format(", %d replaced", uploaded.rows_replaced());
  if (uploaded.rows_removed_before() > 0) {
    line += Format(", %d left out as removed before", uploaded.rows_removed_before());
  }
  if (!uploaded.upload().empty()) line += Format(" (upload %s)", uploaded.upload());
  return line;
}

}  // namespace furrow
