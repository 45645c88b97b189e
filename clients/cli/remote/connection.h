#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <memory>
#include <string>

#include "clients/cli/commands/commands.h"
#include "clients/cli/remote/token_source.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "furrow/v1/model_service.grpc.pb.h"
#include "furrow/v1/prediction_service.grpc.pb.h"
#include "furrow/v1/telemetry_service.grpc.pb.h"
#include "furrow/v1/training_service.grpc.pb.h"
#include "server/replica/server.h"

namespace furrow {

using ModelStub = v1::ModelService::Stub;
using TelemetryStub = v1::TelemetryService::Stub;
using TrainingStub = v1::TrainingService::Stub;

// How long a call may take. The usual limit is far beyond the longest call but an erasure; it only
// keeps a dead server from hanging a script.
using CallLimit = std::optional<std::chrono::seconds>;
inline constexpr CallLimit kUsualLimit = std::chrono::seconds(60);
inline constexpr CallLimit kNoLimit;

// NAME@VERSION, of a Model or a ModelVersion.
std::string VersionRef(const auto& model) { return Format("%s@%d", model.name(), model.version()); }

// Stubs to a running service, or to one in this process. A command cannot tell the two apart.
class Connection {
 public:
  static absl::StatusOr<Connection> Open(const ServiceFlags& flags);

  // If `ref` is the path of a .furrow file, only that file is served, and `ref` becomes its name.
  static absl::StatusOr<Connection> Open(const ServiceFlags& flags, std::string& ref);

  // For a command that uses only the task's built-in. Loading the others would take longer than
  // answering a small file.
  static absl::StatusOr<Connection> OpenForBuiltin(const ServiceFlags& flags, const Task& task);

  // Null for a service that runs elsewhere.
  Server* own_server() const { return server_.get(); }

  // Whether a call that was refused for its token may pass later, with the one then in its file.
  bool has_renewable_token() const { return token_ != nullptr && token_->renewable(); }

  template <typename Stub, typename Request, typename Response>
  absl::Status Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                    const Request& request, Response* response,
                    CallLimit limit = kUsualLimit) const {
    const auto context = NewContext();
    if (limit) context->set_deadline(std::chrono::system_clock::now() + *limit);
    Stub stub(channel_, grpc::StubOptions());
    return ToStatus((stub.*method)(context.get(), request, response));
  }

  // Every page of a list, merged into one.
  template <typename Stub, typename Request, typename Page>
  absl::StatusOr<Page> List(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                         Page*),
                            Request request = {}) const {
    Page all;
    do {
      Page page;
      RETURN_IF_ERROR(Call(method, request, &page));
      request.set_page_token(page.next_page_token());
      page.clear_next_page_token();
      all.MergeFrom(page);
    } while (!request.page_token().empty());
    return all;
  }

  // Gives each reply of a stream to `take`, which ends the call if it returns an error.
  template <typename Stub, typename Request, typename Reply, typename Take>
  absl::Status Receive(std::unique_ptr<grpc::ClientReader<Reply>> (Stub::*method)(
                           grpc::ClientContext*, const Request&),
                       const Request& request, const Take& take) const {
    const auto context = NewContext();
    Stub stub(channel_, grpc::StubOptions());
    const auto reader = (stub.*method)(context.get(), request);
    absl::Status status;
    bool answered = false;
    for (Reply reply; reader->Read(&reply); answered = true) {
      if (status.ok()) status = take(reply);
      if (!status.ok()) context->TryCancel();
    }
    status.Update(EndOfStream(reader->Finish(), answered));
    return status;
  }

  // Sends the message with the header, and then the files, each of which is freed once it is sent.
  template <typename Stub, typename Request, typename Reply>
  absl::StatusOr<Reply> Send(
      std::unique_ptr<grpc::ClientWriter<Request>> (Stub::*method)(grpc::ClientContext*, Reply*),
      const Request& opening, std::vector<NamedBytes> files) const {
    const auto context = NewContext();
    Stub stub(channel_, grpc::StubOptions());
    Reply reply;
    const auto writer = (stub.*method)(context.get(), &reply);
    bool open = writer->Write(opening);
    for (NamedBytes& file : files) {
      const std::string bytes = std::move(file.bytes);
      for (size_t at = 0; open && at < bytes.size(); at += kChunkBytes) {
        Request chunk;
        chunk.set_data(bytes.substr(at, kChunkBytes));
        open = writer->Write(chunk);
      }
    }
    writer->WritesDone();
    RETURN_IF_ERROR(ToStatus(writer->Finish()));
    return reply;
  }

  // Sends `first`, and then for each reply what `answer` makes of it, until that is nullopt.
  template <typename Stub, typename Request, typename Reply, typename Answer>
  absl::Status Converse(std::unique_ptr<grpc::ClientReaderWriter<Request, Reply>> (Stub::*method)(
                            grpc::ClientContext*),
                        const Request& first, const Answer& answer) const {
    const auto context = NewContext();
    Stub stub(channel_, grpc::StubOptions());
    const auto stream = (stub.*method)(context.get());
    Reply reply;
    std::optional<Request> request = first;
    bool answered = false;
    for (; request && stream->Write(*request) && stream->Read(&reply); answered = true) {
      request = answer(reply);
    }
    stream->WritesDone();
    return EndOfStream(stream->Finish(), answered);
  }

  // For a call that the above do not cover.
  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }
  std::unique_ptr<grpc::ClientContext> NewContext() const;

  absl::StatusOr<v1::Model> GetModel(const std::string& ref) const;
  absl::StatusOr<v1::Report> GetReport(const std::string& ref) const;

 private:
  static absl::StatusOr<Connection> InProcess(const std::string& store,
                                              const std::function<absl::Status(Registry&)>& fill);
  absl::Status ToStatus(const grpc::Status& status) const;
  absl::Status EndOfStream(const grpc::Status& status, bool answered) const;

  std::string address_;
  std::unique_ptr<TokenSource> token_;  // null for a service in this process
  std::unique_ptr<Server> server_;
  std::shared_ptr<grpc::Channel> channel_;
};

// The model that `ref` names, or the task's built-in if it is empty. It must be one of that task.
absl::StatusOr<v1::Model> ModelOfTask(const Connection& connection, const Task& task,
                                      const std::string& ref);

// The store that the flags name, or else the user's own.
std::string StoreLocation(const ServiceFlags& flags);

// The built-in models, and the folder that the flags name.
absl::Status AddFixedModels(const ServiceFlags& flags, Registry& registry);

}  // namespace furrow
