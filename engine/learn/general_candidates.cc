#include <algorithm>
#include <string>

#include "engine/data/text.h"
#include "engine/learn/auto_learner.h"

namespace furrow {
namespace {

// In rows.
constexpr size_t kSmall = 1000;
constexpr size_t kMedium = 50000;
constexpr size_t kLarge = 200000;

constexpr size_t kWideFeatures = 500;

// A plane that is shrunk a little, hardly at all, and as if each input cost a few rows. With many
// inputs for the rows, as in spectra, one that is hardly shrunk is no use.
void AddRidges(size_t rows, size_t features, std::vector<LearnerChoice>& candidates) {
  candidates.push_back({"linear", {{"lambda", "1"}}});
  candidates.push_back({"linear", {{"lambda", 2 * features > rows ? "0.1" : "0.001"}}});
  candidates.push_back({"linear", {{"lambda", std::to_string(10 + 2 * features)}}});
  if (rows < kSmall) candidates.push_back({"linear", {{"lambda", "10"}}});
}

// Always on centers, so that no row is stored. Their number bounds the model's size and the time
// of a prediction. A length for each input can be found only for a few inputs.
void AddProcesses(size_t rows, size_t features, std::vector<LearnerChoice>& candidates) {
  constexpr size_t kMostLengths = 30;
  constexpr size_t kMostCoordinates = 20000;
  const size_t centers = std::min({rows + 40, size_t{600}, 20 + kMostCoordinates / (features + 1)});
  const Options common = {{"points", "centers"},
                          {"centers", std::to_string(centers)},
                          {"search_rows", rows < 4 * kSmall ? "500" : "800"}};
  const auto add = [&](Options options) {
    options.insert(common.begin(), common.end());
    candidates.push_back({"gp", std::move(options)});
  };
  if (rows < kSmall / 3 || features > kMostLengths) add({{"kernel", "matern32"}});
  if (features <= kMostLengths) add({{"kernel", "matern52"}, {"lengths", "each"}});
}

// Trees that look at no more than about 20 inputs in a split stay quick on a wide table.
std::string FeatureShare(size_t features) {
  return Format("%.2f", std::clamp(20.0 / features, 0.01, 0.5));
}

LearnerChoice Boosting(size_t features, Options options) {
  options["feature_share"] = FeatureShare(features);
  return {"boosting", std::move(options)};
}

// A few shallow trees suit a noisy table. A clean one, with rows enough, repays many deep ones. The
// two name the same options, so that only the better is kept.
void AddBoosting(size_t rows, size_t features, std::vector<LearnerChoice>& candidates) {
  candidates.push_back(Boosting(features, {{"trees", "150"},
                                           {"depth", "4"},
                                           {"min_leaf_rows", "3"},
                                           {"row_share", "0.8"},
                                           {"learning_rate", "0.1"}}));
  if (rows < kSmall / 3) return;
  candidates.push_back(Boosting(features, {{"trees", "500"},
                                           {"depth", "8"},
                                           {"min_leaf_rows", "8"},
                                           {"row_share", "0.7"},
                                           {"learning_rate", "0.06"}}));
}

void AddForests(size_t rows, size_t features, std::vector<LearnerChoice>& candidates) {
  const std::string share = FeatureShare(features);
  candidates.push_back(
      {"forest", {{"trees", rows < kSmall ? "60" : "50"}, {"feature_share", share}}});
  if (rows < kSmall)
    candidates.push_back(
        {"forest", {{"trees", "60"}, {"feature_share", share}, {"cuts", "random"}}});
}

// With more inputs than rows, a kernel or a network is lost among them. What the ridges miss there
// is a signal in a few.
void AddForWideTable(size_t features, std::vector<LearnerChoice>& candidates) {
  candidates.push_back({"linear", {{"select", "ftest"}, {"keep", "20"}}});
  candidates.push_back({"boosting",
                        {{"select", "ftest"},
                         {"keep", "50"},
                         {"trees", "150"},
                         {"depth", "3"},
                         {"row_share", "0.8"}}});
  candidates.push_back({"forest", {{"trees", "60"}, {"feature_share", FeatureShare(features)}}});
}

}  // namespace

std::vector<LearnerChoice> GeneralCandidates(size_t rows, size_t features) {
  std::vector<LearnerChoice> candidates;
  AddRidges(rows, features, candidates);
  if (rows < kSmall && features > std::max(rows, kWideFeatures)) {
    AddForWideTable(features, candidates);
    return candidates;
  }
  if (rows < kMedium) {
    AddProcesses(rows, features, candidates);
    AddForests(rows, features, candidates);
    AddBoosting(rows, features, candidates);
  }
  if (rows < kSmall) {
    candidates.push_back(
        {"network",
         {{"layers", "16"}, {"steps", "600"}, {"learning_rate", "0.03"}, {"weight_decay", "0.3"}}});
  } else if (rows < kLarge) {
    candidates.push_back({"network"});
    if (rows >= kMedium)
      candidates.push_back({"xgboost", {{"trees", "200"}, {"learning_rate", "0.07"}}});
  } else {
    candidates.push_back(
        {"network", {{"layers", "64"}, {"steps", "20000"}, {"weight_decay", "0.01"}}});
    candidates.push_back(
        {"xgboost", {{"trees", "120"}, {"depth", "7"}, {"learning_rate", "0.12"}}});
  }
  return candidates;
}

}  // namespace furrow
