#include "engine/learn/xgboost_learner.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <xgboost/c_api.h>

#include <cmath>
#include <deque>
#include <utility>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/learn/scaler.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

using google::protobuf::Struct;
using Handle = std::unique_ptr<void, int (*)(void*)>;

absl::Status Checked(int result) {
  if (result == 0) return absl::OkStatus();
  const std::string_view error = XGBGetLastError();
  // A stack trace follows the first line.
  return absl::InvalidArgumentError(Format("XGBoost: %s", error.substr(0, error.find('\n'))));
}

// The rows that have `output`. Targets are standardized, as floats would blur a large mean.
absl::StatusOr<Handle> MakeMatrix(const TrainingSet& set, size_t output, const Spread& spread) {
  std::vector<float> x;
  std::vector<float> y;
  for (size_t row = 0; row < set.size(); ++row) {
    if (std::isnan(set.Target(row, output))) continue;
    x.insert(x.end(), set.FeaturesOf(row).begin(), set.FeaturesOf(row).end());
    y.push_back(static_cast<float>((set.Target(row, output) - spread.mean) / spread.deviation));
  }
  DMatrixHandle raw = nullptr;
  RETURN_IF_ERROR(Checked(XGDMatrixCreateFromMat_omp(x.data(), y.size(), set.features.size(), NAN,
                                                     &raw, /*nthread=*/1)));
  Handle matrix(raw, XGDMatrixFree);
  RETURN_IF_ERROR(Checked(XGDMatrixSetFloatInfo(raw, "label", y.data(), y.size())));
  return matrix;
}

// Appends one tree of XGBoost's JSON dump, breadth first so that siblings are neighbors.
void AppendTree(const Struct& root, size_t output, double leaf_scale, artifact::Trees* trees) {
  trees->add_roots(trees->values_size());
  trees->add_outputs(output);
  for (std::deque<const Struct*> queue = {&root}; !queue.empty(); queue.pop_front()) {
    const auto& node = queue.front()->fields();
    const bool leaf = node.contains("leaf");
    trees->add_child_offsets(leaf ? 0 : queue.size());
    if (leaf) {
      trees->add_features(0);
      trees->add_values(static_cast<float>(node.at("leaf").number_value() * leaf_scale));
      trees->add_missing_goes_left(false);
      continue;
    }
    trees->add_features(std::stoul(node.at("split").string_value().substr(1)));  // "f12"
    trees->add_values(static_cast<float>(node.at("split_condition").number_value()));
    trees->add_missing_goes_left(node.at("missing").number_value() ==
                                 node.at("yes").number_value());
    for (const auto& child : node.at("children").list_value().values()) {
      queue.push_back(&child.struct_value());
    }
  }
}

absl::Status AppendTrees(BoosterHandle booster, size_t output, double leaf_scale,
                         artifact::Trees* trees) {
  bst_ulong count = 0;
  const char** dumps = nullptr;
  RETURN_IF_ERROR(Checked(XGBoosterDumpModelEx(booster, "", 0, "json", &count, &dumps)));
  for (const char* dump : std::span(dumps, count)) {
    Struct root;
    if (!google::protobuf::util::JsonStringToMessage(dump, &root).ok()) {
      return absl::InvalidArgumentError("XGBoost made a tree with values that are not finite");
    }
    AppendTree(root, output, leaf_scale, trees);
  }
  return absl::OkStatus();
}

class XgboostLearner : public Learner {
 public:
  XgboostLearner(int rounds, Options parameters)
      : rounds_(rounds), parameters_(std::move(parameters)) {}

 private:
  absl::Status AddPredictors(const TrainingSet& set, const FitControl& control,
                             artifact::Stage* stage) const override {
    // The library prints to the console unless told not to, thread by thread.
    RETURN_IF_ERROR(Checked(XGBSetGlobalConfig(R"({"verbosity": 0})")));
    artifact::Trees* trees = stage->add_predictors()->mutable_trees();
    for (size_t output = 0; output < set.outputs.size(); ++output) {
      Spread spread = ColumnSpread(set.y, set.outputs.size(), output);
      if (spread.deviation == 0) spread.deviation = 1;
      trees->add_bases(spread.mean);
      ASSIGN_OR_RETURN(const Handle matrix, MakeMatrix(set, output, spread));
      ASSIGN_OR_RETURN(const Handle booster, MakeBooster(matrix.get(), control.seed));
      for (int round = 0; round < rounds_; ++round) {
        RETURN_IF_ERROR(Checked(XGBoosterUpdateOneIter(booster.get(), round, matrix.get())));
        RETURN_IF_ERROR(control.Report((output + (round + 1.0) / rounds_) / set.outputs.size()));
      }
      RETURN_IF_ERROR(AppendTrees(booster.get(), output, spread.deviation, trees));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Handle> MakeBooster(DMatrixHandle matrix, uint64_t seed) const {
    BoosterHandle raw = nullptr;
    RETURN_IF_ERROR(Checked(XGBoosterCreate(&matrix, 1, &raw)));
    Handle booster(raw, XGBoosterFree);
    Options parameters = parameters_;
    parameters["seed"] = std::to_string(seed % (1U << 31));
    for (const auto& [key, value] : parameters) {
      RETURN_IF_ERROR(Checked(XGBoosterSetParam(raw, key.c_str(), value.c_str())));
    }
    return booster;
  }

  int rounds_;
  Options parameters_;
};

}  // namespace

std::unique_ptr<Learner> MakeXgboostLearner(OptionReader& options) {
  const int rounds = options.Count("trees", 300, 1, 10000);
  Options parameters = {
      {"max_depth", ExactNumber(options.Count("depth", 6, 1, 16))},
      {"eta", ExactNumber(options.Number("learning_rate", 0.05, 1e-4, 1))},
      {"min_child_weight", ExactNumber(options.Count("min_leaf_rows", 3, 1, 1000000))},
      {"subsample", ExactNumber(options.Number("row_share", 0.8, 0.05, 1))},
      {"colsample_bynode", ExactNumber(options.Number("feature_share", 1, 0.05, 1))},
      {"lambda", ExactNumber(options.Number("lambda", 1, 0, 1e6))},
      {"tree_method", "hist"},
      {"base_score", "0"},
      {"nthread", "1"},
  };
  return std::make_unique<XgboostLearner>(rounds, std::move(parameters));
}

}  // namespace furrow
