#include "engine/tasks/soil_properties/soil_properties.h"

#include <algorithm>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/physics/fertility.h"
#include "engine/physics/spectral.h"
#include "engine/tasks/examples.h"
#include "engine/tasks/soil_properties/stages.h"

namespace furrow {
namespace {

namespace q = quantity;

constexpr const Quantity* kInputs[] = {&q::kId,     &q::kLatitude,    &q::kLongitude, &q::kTop,
                                       &q::kBottom, &q::kSampleDepth, &q::kSand,      &q::kClay,
                                       &q::kCoarse, &q::kPh,          &q::kPotassium, &q::kSoc,
                                       &q::kCec,    &q::kBulkDensity, &q::kBlue,      &q::kGreen,
                                       &q::kRed,    &q::kNir,         &q::kSwir1};
constexpr const Quantity* kResults[] = {&q::kSoc,  &q::kCec,  &q::kBulkDensity, &q::kFertilityFlags,
                                        &q::kNdvi, &q::kNdwi, &q::kNdmi,        &q::kBsi};
constexpr const Quantity* kTargets[] = {&q::kSoc, &q::kCec, &q::kBulkDensity};

// By Fact.
constexpr std::array<const Quantity*, kFactCount> kFactQuantities = {
    &q::kLatitude, &q::kSampleDepth, &q::kSand, &q::kClay,       &q::kCoarse,
    &q::kPh,       &q::kSoc,         &q::kCec,  &q::kBulkDensity};

void WarnOfHalfPair(const Row& row, const Quantity& first, const Quantity& second, Answer& answer) {
  if (row.Has(first) == row.Has(second)) return;
  const bool has_first = row.Has(first);
  answer.Warn(code::kUnusedInput, has_first ? first.name : second.name,
              Format("is not used without %s.", has_first ? second.name : first.name));
}

void AnswerIndices(const Row& row, Answer& answer) {
  const Reflectance bands{row.Number(q::kBlue), row.Number(q::kGreen), row.Number(q::kRed),
                          row.Number(q::kNir), row.Number(q::kSwir1)};
  answer.SetPlain(q::kNdvi, bands.Ndvi());
  answer.SetPlain(q::kNdwi, bands.Ndwi());
  answer.SetPlain(q::kNdmi, bands.Ndmi());
  answer.SetPlain(q::kBsi, bands.Bsi());
}

class SoilPropertiesEstimator : public Estimator {
 public:
  SoilPropertiesEstimator(const Fitted& fitted, std::vector<PropertyStages> properties)
      : fitted_(fitted), properties_(std::move(properties)) {}

  void Predict(const Rows& rows, Results& results) const override {
    AnswerEach(rows, results,
               [this](const Row& row, Answer& answer) { return AnswerSample(row, answer); });
  }

  void Try(const Rows& rows, Trials& trials) const override {
    Facts trained;
    for (size_t fact = 0; fact < kFactCount; ++fact) {
      trained[fact] = fitted_.Input(*kFactQuantities[fact]) != nullptr;
    }
    TryProperties(properties_, trained, rows, trials);
  }

  Table Examples() const override {
    return TableOf(
        3, {Numbers(q::kLatitude, {48.1, kAbsent, -23.4}),
            Numbers(q::kLongitude, {11.3, kAbsent, -51.2}), Numbers(q::kTop, {0, 30, 10}),
            Numbers(q::kBottom, {20, 60, 40}), Numbers(q::kSand, {35, 70, kAbsent}),
            Numbers(q::kClay, {22, 8, kAbsent}), Numbers(q::kPh, {6.6, 5.4, kAbsent}),
            Numbers(q::kSoc, {kAbsent, 4, kAbsent}), Numbers(q::kCec, {kAbsent, kAbsent, 9})});
  }

 private:
  // Leaves out what the model never saw, whose weights would mean nothing.
  Sample Usable(const Sample& sample, Novelty& novelty, Answer& answer) const {
    Facts kept = sample.Known();
    for (size_t fact = 0; fact < kFactCount; ++fact) {
      const ColumnRange* range = fitted_.Input(*kFactQuantities[fact]);
      if (kept[fact] && range == nullptr) {
        kept.reset(fact);
        answer.Warn(code::kUnusedInput, kFactQuantities[fact]->name,
                    "does not enter the estimates: the model was trained without it.");
      }
      novelty.Check(range, fact == kLocation ? sample.latitude : sample.values[fact], answer);
    }
    novelty.Check(fitted_.Input(q::kLongitude), sample.longitude, answer);
    return sample.With(kept);
  }

  absl::Status AnswerSample(const Row& row, Answer& answer) const {
    const auto given = [&](const Quantity* input) { return input->numeric() && row.Has(*input); };
    if (std::ranges::none_of(kInputs, given)) {
      return MissingField(q::kSand.name, "so is every other input, and a row needs at least one.");
    }
    ASSIGN_OR_RETURN(const Sample sample, ReadSample(row));
    WarnOfHalfPair(row, q::kLatitude, q::kLongitude, answer);
    WarnOfHalfPair(row, q::kTop, q::kBottom, answer);

    Novelty novelty;
    const Sample usable = Usable(sample, novelty, answer);
    std::array<Estimate, kFactCount> estimates;
    for (const PropertyStages& stages : properties_) {
      const Property& property = *stages.property;
      if (row.Has(*property.quantity)) continue;
      const Width width = fitted_.WidthOf(property.quantity->name, FactNames(usable.Known()));
      estimates[property.fact] =
          novelty.Widen(width).Around(stages.Predict(usable), property.scale);
    }
    for (const Property& property : kProperties) {
      Estimate& estimate = estimates[property.fact];
      if (row.Has(*property.quantity)) estimate = Estimate::Measured(sample.values[property.fact]);
      answer.Set(*property.quantity, estimate);
    }
    answer.SetPlain(q::kFertilityFlags,
                    FertilityFlags({sample.values[kPh], row.Number(q::kPotassium),
                                    sample.values[kCoarse], estimates[kSoc], estimates[kCec]}));
    AnswerIndices(row, answer);
    return absl::OkStatus();
  }

  const Fitted& fitted_;
  std::vector<PropertyStages> properties_;
};

absl::StatusOr<std::unique_ptr<Estimator>> Wire(const Fitted& fitted) {
  ASSIGN_OR_RETURN(std::vector<PropertyStages> properties, WireProperties(fitted));
  return std::make_unique<SoilPropertiesEstimator>(fitted, std::move(properties));
}

}  // namespace

const Task kSoilPropertiesTask = {
    .name = "soil-properties",
    .feature_set = "soil-properties/1",
    .inputs = {kInputs},
    .results = {kResults},
    .targets = kTargets,
    .default_learner =
        [](size_t /*rows*/) {
          return LearnerChoice{"xgboost", {{"feature_share", "0.4"}, {"min_leaf_rows", "10"}}};
        },
    .check_row = [](const Row& row) { return ReadSample(row).status(); },
    .fit = FitProperties,
    .wire = Wire,
};

}  // namespace furrow
