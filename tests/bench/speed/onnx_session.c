// One session of ONNX Runtime, for drivers/grpc_onnx.cc. case_cpp_server.py compiles it, so that
// the build needs no ONNX Runtime.

#include <onnxruntime_c_api.h>
#include <stdio.h>
#include <stdlib.h>

static const OrtApi* api;
static OrtSession* session;
static OrtMemoryInfo* memory;
static char* output_name;

static void or_exit(OrtStatus* status) {
  if (status == NULL) return;
  fprintf(stderr, "%s\n", api->GetErrorMessage(status));
  exit(1);
}

// With every optimization, and one thread for its one core.
void open_session(const char* path) {
  OrtEnv* environment;
  OrtSessionOptions* options;
  OrtAllocator* allocator;
  api = OrtGetApiBase()->GetApi(ORT_API_VERSION);
  or_exit(api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "peer", &environment));
  or_exit(api->CreateSessionOptions(&options));
  or_exit(api->SetIntraOpNumThreads(options, 1));
  or_exit(api->SetSessionGraphOptimizationLevel(options, ORT_ENABLE_ALL));
  or_exit(api->CreateSession(environment, path, options, &session));
  or_exit(api->CreateCpuMemoryInfo(OrtArenaAllocator, OrtMemTypeDefault, &memory));
  or_exit(api->GetAllocatorWithDefaultOptions(&allocator));
  or_exit(api->SessionGetOutputName(session, 0, allocator, &output_name));
}

static OrtValue* tensor_over(void* floats, size_t rows, size_t columns) {
  const int64_t shape[] = {rows, columns};
  OrtValue* tensor;
  or_exit(api->CreateTensorWithDataAsOrtValue(memory, floats, rows * columns * sizeof(float), shape,
                                              2, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &tensor));
  return tensor;
}

void run_session(void* x, void* y, size_t rows, size_t inputs, size_t outputs) {
  const char* input_name = "x";
  OrtValue* input = tensor_over(x, rows, inputs);
  OrtValue* output = tensor_over(y, rows, outputs);
  or_exit(api->Run(session, NULL, &input_name, (const OrtValue* const*)&input, 1,
                   (const char* const*)&output_name, 1, &output));
  api->ReleaseValue(input);
  api->ReleaseValue(output);
}
