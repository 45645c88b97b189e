// usage: grpc_onnx_driver LIBRARY MODEL INPUTS OUTPUTS
//
// The least that a C++ model server could cost: ONNX Runtime behind gRPC's generic service, on one
// completion queue, with raw floats both ways and no checks. LIBRARY is onnx_session.c, compiled.

#include <dlfcn.h>
#include <grpcpp/generic/async_generic_service.h>

#include <optional>

#include "driver.h"
#include "peer_server.h"

namespace furrow::bench {
namespace {

class OnnxModel {
 public:
  OnnxModel(const char* library, const char* model, size_t inputs, size_t outputs)
      : inputs_(inputs), outputs_(outputs) {
    // ONNX Runtime brings its own Abseil and Protobuf, which must not meet gRPC's.
    void* handle = dlopen(library, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    if (handle == nullptr) OrExit(absl::NotFoundError(dlerror()));
    reinterpret_cast<void (*)(const char*)>(dlsym(handle, "open_session"))(model);
    run_ = reinterpret_cast<Run>(dlsym(handle, "run_session"));
  }

  // The rows are read where they arrived if they came in one piece, and the reply is not copied.
  grpc::ByteBuffer Answer(const grpc::ByteBuffer& request) const {
    grpc::Slice x;
    if (!request.TrySingleSlice(&x).ok() && !request.DumpToSingleSlice(&x).ok()) std::exit(1);
    const size_t rows = x.size() / (inputs_ * sizeof(float));
    const grpc::Slice y(rows * outputs_ * sizeof(float));
    run_(x.begin(), y.begin(), rows, inputs_, outputs_);
    return {&y, 1};
  }

 private:
  using Run = void (*)(const void* x, const void* y, size_t rows, size_t inputs, size_t outputs);

  Run run_ = nullptr;
  size_t inputs_;
  size_t outputs_;
};

struct OnnxCall {
  grpc::GenericServerContext context;
  grpc::GenericServerAsyncReaderWriter stream{&context};
  grpc::ByteBuffer request;
  int steps_done = 0;
};

// Calls are asked for ahead, as in gRPC's own benchmarks. A reply's headers, message and status
// go in one write.
void ServeOnnx(const OnnxModel& model) {
  grpc::AsyncGenericService service;
  grpc::ServerBuilder builder;
  builder.RegisterAsyncGenericService(&service);
  const auto queue = builder.AddCompletionQueue();
  const auto server = StartLikeFurrow(builder);
  const auto await = [&](std::optional<OnnxCall>& slot) {
    slot.emplace();
    service.RequestCall(&slot->context, &slot->stream, queue.get(), queue.get(), &slot);
  };
  std::vector<std::optional<OnnxCall>> slots(128);
  for (auto& slot : slots) await(slot);
  void* tag = nullptr;
  for (bool ok = false; queue->Next(&tag, &ok);) {
    auto& slot = *static_cast<std::optional<OnnxCall>*>(tag);
    const int step = ++slot->steps_done;
    if (ok && step == 1) {
      slot->stream.Read(&slot->request, tag);
    } else if (ok && step == 2) {
      slot->stream.WriteAndFinish(model.Answer(slot->request), {}, grpc::Status::OK, tag);
    } else {
      await(slot);
    }
  }
}

}  // namespace
}  // namespace furrow::bench

int main(int count, char** words) {
  if (count != 5) return 2;
  furrow::bench::ServeOnnx({words[1], words[2], std::stoul(words[3]), std::stoul(words[4])});
}
