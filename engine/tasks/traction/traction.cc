#include "engine/tasks/traction/traction.h"

#include <algorithm>
#include <cmath>

#include "engine/data/status_macros.h"
#include "engine/data/vocabulary.h"
#include "engine/physics/draft.h"
#include "engine/tasks/examples.h"
#include "engine/tasks/traction/performance.h"
#include "engine/tasks/traction/stages.h"

namespace furrow {
namespace {

namespace q = quantity;

constexpr const Quantity* kInputs[] = {
    &q::kId,          &q::kImplement,     &q::kWidth,       &q::kToolCount,
    &q::kRowCount,    &q::kDepth,         &q::kSoilTexture, &q::kDraftA,
    &q::kDraftB,      &q::kDraftC,        &q::kDraft,       &q::kSpeed,
    &q::kConeIndex,   &q::kSlope,         &q::kArea,        &q::kFieldEfficiency,
    &q::kTractorMass, &q::kDrive,         &q::kRatedPower,  &q::kFrontTire,
    &q::kRearTire,    &q::kDuals,         &q::kWheelbase,   &q::kRearWeight,
    &q::kHitchHeight, &q::kTireDeflection};
constexpr const Quantity* kResults[] = {&q::kDraft,      &q::kDrawbarPower, &q::kTractiveForce,
                                        &q::kMaxPull,    &q::kSlip,         &q::kTractiveEfficiency,
                                        &q::kEngineLoad, &q::kFuelPerHour,  &q::kFuelPerHectare,
                                        &q::kFuel,       &q::kTotalTime,    &q::kLimit};
constexpr const Quantity* kTargets[] = {&q::kDraft, &q::kSlip};

// Inputs that matter only with a tractor.
constexpr const Quantity* kTractorOnlyInputs[] = {
    &q::kConeIndex, &q::kSlope,      &q::kArea,        &q::kFieldEfficiency, &q::kDuals,
    &q::kWheelbase, &q::kRearWeight, &q::kHitchHeight, &q::kTireDeflection};

// In the only field figures found (Kim et al. 2022), slip was 2.1 to 2.9 times Brixius's. Three
// points are too few to refit, so the uncalibrated interval holds them with a margin.
constexpr double kSlipFactorLow = 0.7;
constexpr double kSlipFactorHigh = 3.3;

constexpr std::string_view kFromImplement = "from the implement";
constexpr std::string_view kFromDraft = "from a known draft";

class TractionEstimator : public Estimator {
 public:
  TractionEstimator(const Fitted& fitted, const Stage* draft, const Stage* slip)
      : fitted_(fitted),
        draft_{draft, fitted.Input(q::kImplement)},
        slip_(slip),
        draft_width_(fitted.WidthOf(q::kDraft.name, kFromImplement)),
        slip_width_(fitted.WidthOf(q::kSlip.name, kFromDraft)) {}

  void Predict(const Rows& rows, Results& results) const override {
    AnswerEach(rows, results, [this](const Row& row, Answer& answer) -> absl::Status {
      ASSIGN_OR_RETURN(const FieldPass pass, ReadFieldPass(row, answer));
      const Estimate draft_kn = WithinLimits(q::kDraft, DraftKn(row, pass, answer));
      answer.Set(q::kDraft, draft_kn);
      answer.Set(q::kDrawbarPower, draft_kn.Times(PowerKw(1, pass.speed_km_per_h)));
      if (pass.tractor) {
        AnswerPerformance(row, pass, draft_kn, SlipFactor(row, pass, answer), answer);
      } else if (std::ranges::any_of(kTractorOnlyInputs,
                                     [&](const Quantity* one) { return row.Has(*one); })) {
        answer.Warn(code::kResultOmitted, q::kTractorMass.name,
                    "is missing, with the rest of the tractor, so there is only the draft.");
      }
      return absl::OkStatus();
    });
  }

  void Try(const Rows& rows, Trials& trials) const override {
    TrialSet& drafts = trials.For(q::kDraft.name, kFromImplement, Scale::kLog, true);
    TrialSet& slips = trials.For(q::kSlip.name, kFromDraft, Scale::kLog, true);
    ForEachPass(rows, [&](const Row& row, const FieldPass& pass) {
      drafts.Add(pass.known_draft_kn, draft_.ExpectedKn(row, pass));
      if (!pass.tractor) return;
      slips.Add(row.Number(q::kSlip),
                PlainSlipPct(pass, draft_.PullKn(row, pass)) * ExpectedSlipFactor(pass));
    });
  }

  Table Examples() const override {
    const std::string implement =
        draft_.stage == nullptr ? "moldboard_plow" : draft_.implements->categories[0];
    return TableOf(
        2, {Texts(q::kImplement, {implement, "disk_tandem_primary"}), Numbers(q::kWidth, {1.6, 3}),
            Numbers(q::kToolCount, {3, 3}), Numbers(q::kRowCount, {4, 4}),
            Numbers(q::kDepth, {18, 10}), Texts(q::kSoilTexture, {"medium", "coarse"}),
            Numbers(q::kSpeed, {6, 8}), Numbers(q::kConeIndex, {1200, 900}),
            Numbers(q::kTractorMass, {8000, 6000}), Texts(q::kDrive, {"mfwd", "2wd"}),
            Numbers(q::kRatedPower, {130, 90}), Texts(q::kFrontTire, {"420/85R28", "10.00-16"}),
            Texts(q::kRearTire, {"520/85R38", "18.4-38"})});
  }

 private:
  double ExpectedSlipFactor(const FieldPass& pass) const {
    return slip_ == nullptr ? 1 : Correction(*slip_, SlipFeatures(pass));
  }

  Estimate DraftKn(const Row& row, const FieldPass& pass, Answer& answer) const {
    if (row.Has(q::kDraft)) return Estimate::Measured(pass.known_draft_kn);
    Novelty novelty;
    novelty.Check(draft_.implements, row.Text(q::kImplement), answer);
    novelty.Check(fitted_.Input(q::kSoilTexture), row.Text(q::kSoilTexture), answer);
    novelty.Check(fitted_.Input(q::kSpeed), pass.speed_km_per_h, answer);
    novelty.Check(fitted_.Input(q::kDepth), row.Number(q::kDepth), answer);
    const double value = draft_.ExpectedKn(row, pass);
    if (draft_.Applies(row) && draft_width_.basis == Basis::kCalibrated) {
      return novelty.Widen(draft_width_).Around(value, Scale::kLog);
    }
    return Width{value * pass.draft_spread * novelty.stretch()}.Around(value);
  }

  Estimate SlipFactor(const Row& row, const FieldPass& pass, Answer& answer) const {
    Novelty novelty;
    novelty.Check(fitted_.Input(q::kDrive), row.Text(q::kDrive), answer);
    novelty.Check(fitted_.Input(q::kTractorMass), pass.tractor->mass_kg, answer);
    novelty.Check(fitted_.Input(q::kConeIndex), pass.ground.cone_index_kpa, answer);
    const double value = ExpectedSlipFactor(pass);
    if (slip_width_.basis == Basis::kCalibrated) {
      return novelty.Widen(slip_width_).Around(value, Scale::kLog);
    }
    return {value, value * std::pow(kSlipFactorLow, novelty.stretch()),
            value * std::pow(kSlipFactorHigh, novelty.stretch()), Basis::kNominal};
  }

  const Fitted& fitted_;
  DraftCorrection draft_;
  const Stage* slip_;
  Width draft_width_;
  Width slip_width_;
};

absl::StatusOr<std::unique_ptr<Estimator>> Wire(const Fitted& fitted) {
  const Stage* draft = nullptr;
  const ColumnRange* implements = fitted.Input(q::kImplement);
  if (implements != nullptr && !implements->categories.empty()) {
    ASSIGN_OR_RETURN(draft,
                     fitted.RequireStage("draft", DraftFeatureNames(*implements), kLogRatio));
  }
  ASSIGN_OR_RETURN(const Stage* slip, fitted.FindStage("slip", kSlipFeatures, kLogRatio));
  return std::make_unique<TractionEstimator>(fitted, draft, slip);
}

}  // namespace

const Task kTractionTask = {
    .name = "traction",
    .feature_set = "traction/1",
    .inputs = {kInputs},
    .results = {kResults},
    .targets = kTargets,
    .has_equations = true,
    // The mean correction is free; how it varies is shrunk hard, since farms have few rows.
    .default_learner = [](size_t /*rows*/) { return LearnerChoice{"linear", {{"lambda", "20"}}}; },
    .check_row = CheckMeasuredPass,
    .fit = FitTraction,
    .wire = Wire,
};

}  // namespace furrow
