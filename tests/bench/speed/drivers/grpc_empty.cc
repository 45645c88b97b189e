// usage: grpc_empty_driver queue|callback|sync Traction|Fuel REPLY_FILE
//
// The limit of gRPC: a server whose handler parses the request, and sends one fixed reply. It has
// Furrow's gRPC settings.

#include <grpcpp/grpcpp.h>

#include <optional>

#include "driver.h"
#include "furrow/v1/prediction_service.grpc.pb.h"
#include "peer_server.h"

namespace furrow::bench {
namespace {

using Service = v1::PredictionService;

struct Replies {
  v1::PredictTractionResponse traction;
  v1::PredictFuelResponse fuel;
};

class Synchronous final : public Service::Service {
 public:
  explicit Synchronous(const Replies& replies) : replies_(replies) {}

  grpc::Status PredictFuel(grpc::ServerContext* /*context*/,
                           const v1::PredictFuelRequest* /*request*/,
                           v1::PredictFuelResponse* reply) override {
    *reply = replies_.fuel;
    return grpc::Status::OK;
  }

 private:
  const Replies& replies_;
};

// Takes bytes, so that it need not copy the reply before it writes it.
class WithCallbacks final : public Service::WithRawCallbackMethod_PredictFuel<
                                Service::WithRawCallbackMethod_PredictTraction<Service::Service>> {
 public:
  explicit WithCallbacks(const Replies& replies) : replies_(replies) {}

  grpc::ServerUnaryReactor* PredictTraction(grpc::CallbackServerContext* context,
                                            const grpc::ByteBuffer* request,
                                            grpc::ByteBuffer* reply) override {
    return Answer<v1::PredictTractionRequest>(context, *request, replies_.traction, reply);
  }

  grpc::ServerUnaryReactor* PredictFuel(grpc::CallbackServerContext* context,
                                        const grpc::ByteBuffer* request,
                                        grpc::ByteBuffer* reply) override {
    return Answer<v1::PredictFuelRequest>(context, *request, replies_.fuel, reply);
  }

 private:
  template <typename Request, typename Response>
  static grpc::ServerUnaryReactor* Answer(grpc::CallbackServerContext* context,
                                          grpc::ByteBuffer bytes, const Response& fixed,
                                          grpc::ByteBuffer* reply) {
    Request request;
    grpc::Status status = grpc::SerializationTraits<Request>::Deserialize(&bytes, &request);
    bool owned = false;
    if (status.ok()) status = grpc::SerializationTraits<Response>::Serialize(fixed, reply, &owned);
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(status);
    return reactor;
  }

  const Replies& replies_;
};

// One thread and one completion queue, with calls asked for ahead, as in gRPC's own benchmarks.
template <typename Request, typename Response, typename Ask>
void ServeQueue(grpc::ServerCompletionQueue& queue, const Response& fixed, const Ask& ask) {
  struct Call {
    grpc::ServerContext context;
    grpc::ServerAsyncResponseWriter<Response> writer{&context};
  };
  struct Slot {
    std::optional<Call> call;
    Request request;
    bool answered = false;
  };
  const auto await = [&](Slot& slot) {
    slot.call.emplace();
    ask(&slot.call->context, &slot.request, &slot.call->writer, &queue, &queue, &slot);
  };
  std::vector<Slot> slots(128);
  for (Slot& slot : slots) await(slot);
  void* tag = nullptr;
  for (bool ok = false; queue.Next(&tag, &ok);) {
    Slot& slot = *static_cast<Slot*>(tag);
    slot.answered = ok && !slot.answered;
    slot.answered ? slot.call->writer.Finish(fixed, grpc::Status::OK, tag) : await(slot);
  }
}

void Serve(const std::string& api, const std::string& task, const std::string& reply) {
  Replies replies;
  task == "Fuel" ? replies.fuel.ParseFromString(reply) : replies.traction.ParseFromString(reply);
  Synchronous synchronous(replies);
  WithCallbacks with_callbacks(replies);
  Service::AsyncService queued;
  grpc::ServerBuilder builder;
  const std::map<std::string, grpc::Service*> services = {
      {"sync", &synchronous}, {"callback", &with_callbacks}, {"queue", &queued}};
  builder.RegisterService(services.at(api));
  const auto queue = api == "queue" ? builder.AddCompletionQueue() : nullptr;
  const auto server = StartLikeFurrow(builder);
  if (!queue) return server->Wait();
  if (task == "Fuel") {
    ServeQueue<v1::PredictFuelRequest>(*queue, replies.fuel,
                                       [&](auto... call) { queued.RequestPredictFuel(call...); });
  } else {
    ServeQueue<v1::PredictTractionRequest>(
        *queue, replies.traction, [&](auto... call) { queued.RequestPredictTraction(call...); });
  }
}

}  // namespace
}  // namespace furrow::bench

int main(int count, char** words) {
  if (count != 4) return 2;
  furrow::bench::Serve(words[1], words[2], furrow::bench::ReadBytes(words[3]));
}
