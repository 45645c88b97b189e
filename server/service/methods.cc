#include "server/service/methods.h"

#include "server/service/bind.h"
#include "server/service/fleet/fleet_handlers.h"
#include "server/service/inference/methods.h"
#include "server/service/models/model_handlers.h"
#include "server/service/models/rollout_handlers.h"
#include "server/service/models/version_handlers.h"
#include "server/service/owners/erase_owner.h"
#include "server/service/owners/get_caller.h"
#include "server/service/predict/column_handlers.h"
#include "server/service/predict/convert_files.h"
#include "server/service/predict/prediction_handlers.h"
#include "server/service/predict/vocabulary_handler.h"
#include "server/service/telemetry/telemetry_handlers.h"
#include "server/service/training/dataset_handlers.h"
#include "server/service/training/job_handlers.h"
#include "server/service/training/retraining_handlers.h"
#include "server/service/training/row_handlers.h"

namespace furrow {

namespace {

using scope::kAdmin, scope::kAny, scope::kIngest, scope::kPredict, scope::kTrain;

std::vector<Method> PredictionMethods(ServiceContext& service) {
  using enum Work;
  const ServedModels& models = service.models;
  return {
      Bind("PredictionService.PredictTraction", kPredict, kPrediction, models, PredictTraction),
      Bind("PredictionService.PredictFuel", kPredict, kPrediction, models, PredictFuel),
      Bind("PredictionService.PredictSoilTemperature", kPredict, kPrediction, models,
           PredictSoilTemperature),
      Bind("PredictionService.PredictSoilProperties", kPredict, kPrediction, models,
           PredictSoilProperties),
      Bind("PredictionService.PredictTable", kPredict, kPrediction, models, PredictTable),
      Bind("PredictionService.PlanOperation", kPredict, kDecision, models, PlanOperation),
      Bind("PredictionService.PredictOutlook", kPredict, kDecision, models, PredictOutlook),
      Bind("PredictionService.PredictColumns", kPredict, kPrediction, models, PredictColumns),
      Bind("PredictionService.DecideColumns", kPredict, kDecision, models, DecideColumns),
      Bind("PredictionService.ConvertFiles", kPredict, kConversion, service, ConvertFiles),
      Bind("PredictionService.GetVocabulary", kAny, kPrediction, models, GetVocabulary),
  };
}

std::vector<Method> LogMethods(ServiceContext& service) {
  using enum Work;
  return {
      Bind("TelemetryService.StreamLog", kIngest, kLogStream, service, StreamLog),
      Bind("TelemetryService.UploadLog", kIngest, kStream, service, UploadLog),

      Bind("FleetService.IngestSamples", kIngest, kManagement, service, IngestSamples),
      Bind("FleetService.FinishJobs", kIngest, kManagement, service, FinishJobs),
      Bind("FleetService.PutMachines", kIngest, kManagement, service, PutMachines),
      Bind("FleetService.PutFields", kIngest, kManagement, service, PutFields),
      Bind("FleetService.ListMachines", kIngest | kTrain, kManagement, service, ListMachines),
      Bind("FleetService.ListFields", kIngest | kTrain, kManagement, service, ListFields),
      Bind("FleetService.ListFieldJobs", kIngest | kTrain, kManagement, service, ListFieldJobs),
      Bind("FleetService.GetFieldJob", kIngest | kTrain, kManagement, service, GetFieldJob),
      Bind("FleetService.ListEvents", kIngest | kTrain, kManagement, service, ListEvents),
      Bind("FleetService.WatchEvents", kIngest | kTrain, kStream, service, WatchEvents),
      Bind("FleetService.GetFleetReport", kIngest | kTrain, kManagement, service, GetFleetReport),
      Bind("FleetService.ListFleets", kIngest | kTrain, kManagement, service, ListFleets),
      Bind("FleetService.GetFleet", kIngest | kTrain, kManagement, service, GetFleet),
      Bind("FleetService.UpdateFleet", kAdmin, kManagement, service, UpdateFleet),
      Bind("FleetService.DeleteFleet", kAdmin, kManagement, service, DeleteFleet),
  };
}

std::vector<Method> ManagementMethods(ServiceContext& service) {
  using enum Work;
  return {
      Bind("ModelService.ListModels", kAny, kManagement, service, ListModels),
      Bind("ModelService.GetModel", kAny, kManagement, service, GetModel),
      Bind("ModelService.GetReport", kTrain, kManagement, service, GetReport),
      Bind("ModelService.PromoteModel", kAdmin, kManagement, service, PromoteModel),
      Bind("ModelService.RollBackModel", kAdmin, kManagement, service, RollBackModel),
      Bind("ModelService.DeleteAlias", kAdmin, kManagement, service, DeleteAlias),
      Bind("ModelService.ExportModel", kTrain, kStream, service, ExportModel),
      Bind("ModelService.ImportModel", kAdmin, kStream, service, ImportModel),
      Bind("ModelService.DeleteModel", kAdmin, kManagement, service, DeleteModel),
      Bind("ModelService.ListChanges", kTrain, kManagement, service, ListChanges),
      Bind("ModelService.StartRollout", kAdmin, kManagement, service, StartRollout),
      Bind("ModelService.GetRollout", kTrain, kManagement, service, GetRollout),
      Bind("ModelService.StopRollout", kAdmin, kManagement, service, StopRollout),

      Bind("TrainingService.UploadDataset", kIngest | kTrain, kStream, service, UploadDataset),
      Bind("TrainingService.GetDataset", kIngest | kTrain, kManagement, service, GetDataset),
      Bind("TrainingService.ListDatasets", kIngest | kTrain, kManagement, service, ListDatasets),
      Bind("TrainingService.ExportDataset", kTrain, kStream, service, ExportDataset),
      Bind("TrainingService.ListRows", kTrain, kManagement, service, ListRows),
      Bind("TrainingService.ListUploads", kIngest | kTrain, kManagement, service, ListUploads),
      Bind("TrainingService.RemoveRows", kTrain, kManagement, service, RemoveRows),
      Bind("TrainingService.DeleteDataset", kAdmin, kManagement, service, DeleteDataset),
      Bind("TrainingService.CreateJob", kTrain, kManagement, service, CreateJob),
      Bind("TrainingService.GetJob", kTrain, kManagement, service, GetJob),
      Bind("TrainingService.ListJobs", kTrain, kManagement, service, ListJobs),
      Bind("TrainingService.CancelJob", kTrain, kManagement, service, CancelJob),
      Bind("TrainingService.WatchJob", kTrain, kStream, service, WatchJob),
      Bind("TrainingService.SetRetraining", kAdmin, kManagement, service, SetRetraining),
      Bind("TrainingService.GetRetraining", kTrain, kManagement, service, GetRetraining),
      Bind("TrainingService.StopRetraining", kAdmin, kManagement, service, StopRetraining),

      Bind("OwnerService.GetCaller", kAny, kManagement, service, GetCaller),
      Bind("OwnerService.EraseOwner", kAdmin, kManagement, service, EraseOwner),
  };
}

}  // namespace

std::vector<Method> AllMethods(ServiceContext& service) {
  std::vector<Method> methods;
  for (const auto part : {PredictionMethods, LogMethods, ManagementMethods, InferenceMethods})
    std::ranges::move(part(service), std::back_inserter(methods));
  return methods;
}

}  // namespace furrow
