#include "server/http/routes/routes.h"

namespace furrow {
namespace {

constexpr Route kRoutes[] = {
    {"POST", "/v1/predict/traction", "PredictTraction", Takes::kJsonOrFiles},
    {"POST", "/v1/predict/fuel", "PredictFuel", Takes::kJsonOrFiles},
    {"POST", "/v1/predict/soil-temperature", "PredictSoilTemperature", Takes::kJsonOrFiles},
    {"POST", "/v1/predict/soil-properties", "PredictSoilProperties", Takes::kJsonOrFiles},
    {"POST", "/v1/predict/table", "PredictTable", Takes::kJsonOrFiles},
    {"POST", "/v1/plan", "PlanOperation", Takes::kJsonOrFiles},
    {"POST", "/v1/outlook", "PredictOutlook", Takes::kJsonOrFiles},
    {"POST", "/v1/columns/predict", "PredictColumns", Takes::kJson},
    {"POST", "/v1/columns/decide", "DecideColumns", Takes::kJson},
    {"POST", "/v1/convert/{task}", "ConvertFiles", Takes::kFiles},
    {"GET", "/v1/vocabulary", "GetVocabulary"},

    {"POST", "/v1/logs", "UploadLog", Takes::kFiles, Gives::kLogReport},
    {"POST", "/v1/logs/chunks", "StreamLog", Takes::kJson},

    {"GET", "/v1/fleets", "ListFleets"},
    {"GET", "/v1/fleets/{fleet}", "GetFleet"},
    {"POST", "/v1/fleets/{fleet}", "UpdateFleet", Takes::kJson},
    {"DELETE", "/v1/fleets/{fleet}", "DeleteFleet"},
    {"POST", "/v1/fleets/{fleet}/samples", "IngestSamples", Takes::kRequestOrFiles},
    {"POST", "/v1/fleets/{fleet}/finish", "FinishJobs", Takes::kJson},
    {"POST", "/v1/fleets/{fleet}/machines", "PutMachines", Takes::kRequestOrFiles},
    {"GET", "/v1/fleets/{fleet}/machines", "ListMachines"},
    {"POST", "/v1/fleets/{fleet}/fields", "PutFields", Takes::kRequestOrFiles},
    {"GET", "/v1/fleets/{fleet}/fields", "ListFields"},
    {"GET", "/v1/fleets/{fleet}/jobs", "ListFieldJobs"},
    {"GET", "/v1/fleets/{fleet}/jobs/{job_id}", "GetFieldJob"},
    {"GET", "/v1/fleets/{fleet}/events", "ListEvents"},
    {"GET", "/v1/fleets/{fleet}/events/watch", "WatchEvents", Takes::kNothing, Gives::kEvents},
    {"GET", "/v1/fleets/{fleet}/report", "GetFleetReport"},

    {"GET", "/v1/models", "ListModels"},
    {"GET", "/v1/models/{model}", "GetModel"},
    {"DELETE", "/v1/models/{model}", "DeleteModel"},
    {"GET", "/v1/models/{model}/report", "GetReport"},
    {"GET", "/v1/models/{model}/file", "ExportModel", Takes::kNothing, Gives::kModelFile},
    {"POST", "/v1/models/{name}/versions", "ImportModel", Takes::kFiles},
    {"POST", "/v1/models/{model}/promote", "PromoteModel", Takes::kJson},
    {"POST", "/v1/models/{name}/rollback", "RollBackModel", Takes::kJson},
    {"DELETE", "/v1/models/{name}/aliases/{alias}", "DeleteAlias"},
    {"POST", "/v1/models/{model}/rollout", "StartRollout", Takes::kJson},
    {"GET", "/v1/models/{name}/rollout", "GetRollout"},
    {"DELETE", "/v1/models/{name}/rollout", "StopRollout"},
    {"POST", "/v1/models/{name}/retraining", "SetRetraining", Takes::kJson},
    {"GET", "/v1/models/{name}/retraining", "GetRetraining"},
    {"DELETE", "/v1/models/{name}/retraining", "StopRetraining"},
    {"GET", "/v1/changes", "ListChanges"},

    {"GET", "/v1/datasets", "ListDatasets"},
    {"GET", "/v1/datasets/{dataset}", "GetDataset"},
    {"DELETE", "/v1/datasets/{dataset}", "DeleteDataset"},
    {"POST", "/v1/datasets/{dataset}/rows", "UploadDataset", Takes::kFiles},
    {"GET", "/v1/datasets/{dataset}/rows", "ExportDataset", Takes::kNothing, Gives::kCsv},
    {"DELETE", "/v1/datasets/{dataset}/rows", "RemoveRows", Takes::kRequestOrFiles},
    {"GET", "/v1/datasets/{dataset}/table", "ListRows"},
    {"GET", "/v1/datasets/{dataset}/uploads", "ListUploads"},

    {"POST", "/v1/jobs", "CreateJob", Takes::kJson},
    {"GET", "/v1/jobs", "ListJobs"},
    {"GET", "/v1/jobs/{id}", "GetJob"},
    {"POST", "/v1/jobs/{id}/cancel", "CancelJob", Takes::kJson},
    {"GET", "/v1/jobs/{id}/events", "WatchJob", Takes::kNothing, Gives::kEvents},
    {"GET", "/v1/jobs/{job}/rows", "ExportDataset", Takes::kNothing, Gives::kCsv},

    {"GET", "/v1/caller", "GetCaller"},
    {"DELETE", "/v1/owners/{owner}", "EraseOwner"},
};

}  // namespace

std::span<const Route> Routes() { return kRoutes; }

bool AnswersVerb(std::string_view route_verb, std::string_view verb) {
  return route_verb == (verb == "HEAD" ? "GET" : verb);
}

std::string AllowedVerbs(std::string_view route_verb) {
  return std::string(route_verb == "GET" ? "GET, HEAD" : route_verb);
}

std::optional<NamedTexts> MatchPath(std::string_view pattern, std::span<const std::string> path) {
  NamedTexts fields;
  for (const std::string& part : path) {
    if (pattern.empty()) return std::nullopt;
    const std::string_view wanted = pattern.substr(1, pattern.find('/', 1) - 1);
    pattern.remove_prefix(wanted.size() + 1);
    if (wanted.starts_with('{')) {
      fields.emplace_back(wanted.substr(1, wanted.size() - 2), part);
    } else if (wanted != part) {
      return std::nullopt;
    }
  }
  return pattern.empty() ? std::optional(fields) : std::nullopt;
}

}  // namespace furrow
