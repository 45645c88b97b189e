#include "server/service/methods.h"

#include "server/service/dataset_handlers.h"
#include "server/service/job_handlers.h"
#include "server/service/model_handlers.h"
#include "server/service/prediction_handlers.h"
#include "server/service/telemetry_handlers.h"
#include "server/service/version_handlers.h"

namespace furrow {
namespace {

using google::protobuf::Message;

const google::protobuf::MethodDescriptor* Describe(const std::string& name) {
  return google::protobuf::DescriptorPool::generated_pool()->FindMethodByName("furrow.v1." + name);
}

template <typename Context, typename Request, typename Response>
Method Bind(const std::string& name, std::type_identity_t<Context>& context,
            absl::Status (*handler)(Context&, Call&, const Request&, Response*)) {
  return {Describe(name), &Request::default_instance(), &Response::default_instance(),
          [&context, handler](Call& call, const Message& request, Message* response) {
            return handler(context, call, static_cast<const Request&>(request),
                           static_cast<Response*>(response));
          }};
}

Method Bind(const std::string& name, Backstage& backstage,
            absl::Status (*handler)(Backstage&, Call&, Stream&)) {
  return {.descriptor = Describe(name),
          .stream_handler = std::bind_front(handler, std::ref(backstage))};
}

// For one request and a stream of replies.
template <typename Request>
Method Bind(const std::string& name, Backstage& backstage,
            absl::Status (*handler)(Backstage&, Call&, const Request&, Stream&)) {
  return {.descriptor = Describe(name),
          .stream_handler = [&backstage, handler](Call& call, Stream& stream) -> absl::Status {
            Request request;
            ASSIGN_OR_RETURN(const bool sent, stream.Read(&request));
            if (!sent) return absl::InvalidArgumentError("there is no request");
            return handler(backstage, call, request, stream);
          }};
}

}  // namespace

std::vector<Method> AllMethods(Backstage& backstage) {
  const Registry& registry = backstage.registry;
  Method stream_log = Bind("TelemetryService.StreamLog", backstage, StreamLog);
  stream_log.carries_logs = true;
  return {
      Bind("PredictionService.PredictTraction", registry, PredictTraction),
      Bind("PredictionService.PredictFuel", registry, PredictFuel),
      Bind("PredictionService.PredictSoilTemperature", registry, PredictSoilTemperature),
      Bind("PredictionService.PredictSoilProperties", registry, PredictSoilProperties),
      Bind("PredictionService.PredictTable", registry, PredictTable),

      stream_log,
      Bind("TelemetryService.UploadLog", backstage, UploadLog),

      Bind("ModelService.ListModels", backstage, ListModels),
      Bind("ModelService.GetModel", backstage, GetModel),
      Bind("ModelService.PromoteModel", backstage, PromoteModel),
      Bind("ModelService.RollBackModel", backstage, RollBackModel),
      Bind("ModelService.DeleteAlias", backstage, DeleteAlias),
      Bind("ModelService.ExportModel", backstage, ExportModel),
      Bind("ModelService.ImportModel", backstage, ImportModel),
      Bind("ModelService.DeleteModel", backstage, DeleteModel),
      Bind("ModelService.ListChanges", backstage, ListChanges),

      Bind("TrainingService.UploadDataset", backstage, UploadDataset),
      Bind("TrainingService.GetDataset", backstage, GetDataset),
      Bind("TrainingService.ListDatasets", backstage, ListDatasets),
      Bind("TrainingService.ExportDataset", backstage, ExportDataset),
      Bind("TrainingService.DeleteDataset", backstage, DeleteDataset),
      Bind("TrainingService.CreateJob", backstage, CreateJob),
      Bind("TrainingService.GetJob", backstage, GetJob),
      Bind("TrainingService.ListJobs", backstage, ListJobs),
      Bind("TrainingService.CancelJob", backstage, CancelJob),
      Bind("TrainingService.WatchJob", backstage, WatchJob),
  };
}

}  // namespace furrow
