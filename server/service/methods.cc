#include "server/service/methods.h"

#include "server/service/model_handlers.h"
#include "server/service/prediction_handlers.h"

namespace furrow {
namespace {

using google::protobuf::Message;

const google::protobuf::MethodDescriptor* Describe(const std::string& name) {
  return google::protobuf::DescriptorPool::generated_pool()->FindMethodByName("furrow.v1." + name);
}

template <typename Request, typename Response>
Method Bind(const std::string& name, const Registry& registry,
            absl::Status (*handler)(const Registry&, Call&, const Request&, Response*)) {
  return {Describe(name), &Request::default_instance(), &Response::default_instance(),
          [&registry, handler](Call& call, const Message& request, Message* response) {
            return handler(registry, call, static_cast<const Request&>(request),
                           static_cast<Response*>(response));
          }};
}

}  // namespace

std::vector<Method> AllMethods(const Registry& registry) {
  return {
      Bind("PredictionService.PredictTraction", registry, PredictTraction),
      Bind("PredictionService.PredictFuel", registry, PredictFuel),
      Bind("PredictionService.PredictSoilTemperature", registry, PredictSoilTemperature),
      Bind("PredictionService.PredictSoilProperties", registry, PredictSoilProperties),
      Bind("PredictionService.PredictTable", registry, PredictTable),
      Bind("ModelService.ListModels", registry, ListModels),
      Bind("ModelService.GetModel", registry, GetModel),
  };
}

}  // namespace furrow
