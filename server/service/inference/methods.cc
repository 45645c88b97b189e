#include "server/service/inference/methods.h"

#include "server/service/bind.h"
#include "server/service/inference/outputs.h"
#include "server/service/inference/tensors.h"
#include "server/service/predict/prediction.h"

namespace furrow {
namespace {

std::string RefOf(const std::string& name, const std::string& version) {
  return version.empty() ? name : name + "@" + version;
}

absl::StatusOr<VersionPtr> ResolveNamed(const ServedModels& models, const std::string& name,
                                        const std::string& version, Call& call) {
  ASSIGN_OR_RETURN(call.record.model, models.Resolve(RefOf(name, version), call));
  return call.record.model;
}

absl::Status ServerLive(ServiceContext& /*service*/, Call& /*call*/,
                        const inference::ServerLiveRequest& /*request*/,
                        inference::ServerLiveResponse* response) {
  response->set_live(true);
  return absl::OkStatus();
}

absl::Status ServerReady(ServiceContext& service, Call& /*call*/,
                         const inference::ServerReadyRequest& /*request*/,
                         inference::ServerReadyResponse* response) {
  response->set_ready(service.ready);
  return absl::OkStatus();
}

absl::Status ServerMetadata(ServiceContext& /*service*/, Call& /*call*/,
                            const inference::ServerMetadataRequest& /*request*/,
                            inference::ServerMetadataResponse* response) {
  response->set_name("furrow");
  response->set_version(FURROW_VERSION);
  response->add_extensions("binary_tensor_data");
  return absl::OkStatus();
}

// Clients ask this in a loop until a model has been trained, so an unknown one is no error.
absl::Status ModelReady(ServiceContext& service, Call& call,
                        const inference::ModelReadyRequest& request,
                        inference::ModelReadyResponse* response) {
  const absl::Status status =
      ResolveNamed(service.models, request.name(), request.version(), call).status();
  response->set_ready(status.ok());
  const bool answered =
      absl::IsNotFound(status) || absl::IsDataLoss(status) || absl::IsFailedPrecondition(status);
  return answered ? absl::OkStatus() : status;
}

void DescribeTensor(const std::string& name, bool texts,
                    inference::ModelMetadataResponse::TensorMetadata* tensor) {
  tensor->set_name(name);
  tensor->set_datatype(texts ? kTextsType : kNumbersType);
  tensor->add_shape(-1);
}

absl::Status ModelMetadata(ServiceContext& service, Call& call,
                           const inference::ModelMetadataRequest& request,
                           inference::ModelMetadataResponse* response) {
  constexpr size_t kMostVersions = 1000;
  ASSIGN_OR_RETURN(const VersionPtr version,
                   ResolveNamed(service.models, request.name(), request.version(), call));
  const Model& model = **version->model;
  response->set_name(version->name);
  response->set_platform(Format("furrow_%s", model.task().name));
  for (const InputColumn& input : InputsOf(model)) {
    if (input.read) DescribeTensor(input.name, input.texts, response->add_inputs());
  }
  for (const OutputColumn& output : OutputsOf(model))
    DescribeTensor(output.name, output.texts, response->add_outputs());
  // A built-in has one version, and should not wait on the store.
  if (!request.version().empty() || version->source == Source::kBuiltin) {
    response->add_versions(std::to_string(version->number));
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const std::vector<Listing> page,
                   service.registry.List(version->name, 0, kMostVersions, call.owner()));
  for (const Listing& listing : page) {
    if (listing.record.name == version->name && listing.load_error.empty())
      response->add_versions(std::to_string(listing.record.number));
  }
  return absl::OkStatus();
}

// Triton's, which would change what a tensor means, and so cannot be ignored as others are.
template <typename Tensors>
absl::Status CheckParameters(const Tensors& tensors) {
  for (const auto& tensor : tensors) {
    for (const char* name : {"classification", "shared_memory_region"}) {
      if (!tensor.parameters().contains(name)) continue;
      return absl::InvalidArgumentError(Format(
          "tensor %s has the parameter %s, which is not supported", Quoted(tensor.name()), name));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> AllowsPartial(const inference::ModelInferRequest& request) {
  const auto found = request.parameters().find("allow_partial");
  if (found == request.parameters().end()) return false;
  if (found->second.has_bool_param()) return found->second.bool_param();
  return absl::InvalidArgumentError("the parameter allow_partial must be true or false");
}

absl::Status ModelInfer(const ServedModels& models, Call& call,
                        const inference::ModelInferRequest& request,
                        inference::ModelInferResponse* response) {
  ASSIGN_OR_RETURN(const VersionPtr version,
                   ResolveNamed(models, request.model_name(), request.model_version(), call));
  const Model& model = **version->model;
  RETURN_IF_ERROR(CheckParameters(request.inputs()));
  RETURN_IF_ERROR(CheckParameters(request.outputs()));
  ASSIGN_OR_RETURN(const bool allow_partial, AllowsPartial(request));
  ASSIGN_OR_RETURN(const std::vector<OutputColumn> outputs, WantedOutputs(model, request));
  ASSIGN_OR_RETURN(const InputRows inputs, ReadInputs(model, request, call));
  ASSIGN_OR_RETURN(const Results results,
                   Ask(models, RefOf(request.model_name(), request.model_version()),
                       Question::Of(model.task()), inputs.rows, allow_partial, call));
  response->set_model_name(version->name);
  response->set_model_version(std::to_string(call.record.model->number));
  response->set_id(request.id());
  // tritonclient sends only raw contents, and reads no others.
  return WriteOutputs(outputs, inputs, results, request.raw_input_contents_size() > 0, response);
}

}  // namespace

std::vector<Method> InferenceMethods(ServiceContext& service) {
  const std::string prefix = "inference.GRPCInferenceService.";
  return {
      Bind(prefix + "ServerLive", scope::kAny, Work::kProbe, service, ServerLive),
      Bind(prefix + "ServerReady", scope::kAny, Work::kProbe, service, ServerReady),
      Bind(prefix + "ServerMetadata", scope::kAny, Work::kManagement, service, ServerMetadata),
      Bind(prefix + "ModelReady", scope::kAny, Work::kManagement, service, ModelReady),
      Bind(prefix + "ModelMetadata", scope::kAny, Work::kManagement, service, ModelMetadata),
      Bind(prefix + "ModelInfer", scope::kPredict, Work::kPrediction, service.models, ModelInfer),
  };
}

}  // namespace furrow
