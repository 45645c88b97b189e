#pragma once

#include "../fleet_service/fleet_fixture.h"
#include "furrow/v1/training_service.grpc.pb.h"

namespace furrow {

using Training = v1::TrainingService::Stub;

inline constexpr char kJobHeader[] = "machine_id,job_id,start_time,fuel_l\n";

inline std::string JobLine(size_t job, size_t fuel_l) {
  return Format("m,j%d,2024-05-01 08:00:00,%d\n", job, fuel_l);
}

inline absl::Status ToStatus(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

// Calls on one dataset of one replica. Requests are in Protobuf's text format.
class DatasetClient {
 public:
  DatasetClient(Server& server, std::string name, std::string task = "")
      : stub_(server.InProcessChannel()), name_(std::move(name)), task_(std::move(task)) {}

  absl::StatusOr<v1::UploadDatasetResponse> Upload(const std::string& csv,
                                                   const std::string& header = "") {
    auto request = Parse<v1::UploadDatasetRequest>(
        Format("header { dataset: '%s' task: '%s' files { name: 'new.csv' size_bytes: %d } %s }",
               name_, task_, csv.size(), header));
    request.set_data(csv);
    grpc::ClientContext context;
    v1::UploadDatasetResponse reply;
    const auto stream = stub_.UploadDataset(&context, &reply);
    stream->Write(request);
    stream->WritesDone();
    RETURN_IF_ERROR(ToStatus(stream->Finish()));
    return reply;
  }

  absl::StatusOr<v1::UploadDatasetResponse> Replace(const std::string& csv) {
    return Upload(csv, "replace: true");
  }

  absl::StatusOr<v1::RemoveRowsResponse> Remove(const std::string& request) {
    return Call(&Training::RemoveRows, Parse<v1::RemoveRowsRequest>(request));
  }

  absl::StatusOr<v1::RemoveRowsResponse> RemoveFile(const std::string& csv) {
    auto request = Parse<v1::RemoveRowsRequest>("files { name: 'wrong.csv' }");
    request.mutable_files(0)->set_data(csv);
    return Call(&Training::RemoveRows, request);
  }

  absl::StatusOr<v1::RemoveRowsResponse> Undo(const std::string& upload) {
    return Remove(Format("upload: '%s'", upload));
  }

  absl::StatusOr<v1::ListRowsResponse> Page(const std::string& request = "") {
    return Call(&Training::ListRows, Parse<v1::ListRowsRequest>(request));
  }

  v1::ListUploadsResponse Uploads(const std::string& request = "") {
    return Must(Call(&Training::ListUploads, Parse<v1::ListUploadsRequest>(request)));
  }

  // Of the dataset, or of a job.
  std::string Export(const std::string& job = "") {
    v1::ExportDatasetRequest request;
    job.empty() ? request.set_dataset(name_) : request.set_job(job);
    grpc::ClientContext context;
    const auto stream = stub_.ExportDataset(&context, request);
    std::string csv;
    for (v1::Chunk chunk; stream->Read(&chunk);) csv += chunk.data();
    EXPECT_THAT(ToStatus(stream->Finish()), IsOk());
    return csv;
  }

 private:
  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (Training::*method)(grpc::ClientContext*,
                                                                 const Request&, Response*),
                                Request request) {
    request.set_dataset(name_);
    grpc::ClientContext context;
    Response response;
    RETURN_IF_ERROR(ToStatus((stub_.*method)(&context, request, &response)));
    return response;
  }

  Training stub_;
  std::string name_;
  std::string task_;
};

// On SQLite and on PostgreSQL.
class CorrectionsTest : public FleetTest {
 protected:
  DatasetClient jobs_{*server_, "jobs", "fuel"};
  DatasetClient soil_{*server_, "soil", "soil-properties"};
};

// For what no statement decides.
class SqliteCorrectionsTest : public CorrectionsTest {};

inline auto IsBlocked(const std::string& text) {
  return StatusIs(absl::StatusCode::kFailedPrecondition, testing::HasSubstr(text));
}

inline auto HasNote(const std::string& text) { return testing::Contains(testing::HasSubstr(text)); }

}  // namespace furrow
