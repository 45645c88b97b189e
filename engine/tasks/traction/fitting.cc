#include <cmath>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "engine/tasks/traction/stages.h"

namespace furrow {
namespace {

namespace q = quantity;

// Whether a training row shows how far the standard's own draft is off.
bool MeasuresDraft(const Row& row, const FieldPass& pass) {
  return row.Has(q::kImplement) && !row.Has(q::kDraftA) && pass.known_draft_kn > 0 &&
         pass.standard_draft_kn > 0;
}

// Ordinary field work, which is what the equations describe. The sources state no ranges; these
// are a judgment.
const ColumnRange kUsualSpeeds{std::string(q::kSpeed.name), 1, 16};
const ColumnRange kUsualDepths{std::string(q::kDepth.name), 2, 60};
const ColumnRange kUsualConeIndexes{std::string(q::kConeIndex.name), 200, 3500};

absl::Status FitDraft(const Fitting& fitting, std::optional<Stage>& stage,
                      ColumnRange& implements) {
  std::vector<size_t> measured;
  ForEachPass(fitting.rows, [&](const Row& row, const FieldPass& pass) {
    if (MeasuresDraft(row, pass)) measured.push_back(row.index());
  });
  if (measured.empty() || !fitting.Learns(q::kDraft)) {
    fitting.AddInput(kUsualSpeeds);
    fitting.AddInput(kUsualDepths);
    return absl::OkStatus();
  }
  Rows rows(measured.size());
  rows.fields = fitting.rows.fields.Select(measured);
  implements = ColumnRange::Of(*rows.fields.Find(q::kImplement.name));
  TrainingSet set{DraftFeatureNames(implements), kLogRatio};
  ForEachPass(rows, [&](const Row& row, const FieldPass& pass) {
    set.Add(DraftFeatures(row, implements), std::log(pass.known_draft_kn / pass.standard_draft_kn));
  });
  fitting.AddInput(implements);
  for (const Quantity* input : {&q::kSoilTexture, &q::kSpeed, &q::kDepth}) fitting.AddInput(*input);
  fitting.AddTarget(ColumnRange::Of(*rows.fields.Find(q::kDraft.name)));
  ASSIGN_OR_RETURN(stage, fitting.AddStage("draft", set));
  return absl::OkStatus();
}

}  // namespace

absl::Status FitTraction(const Fitting& fitting) {
  std::optional<Stage> draft;
  ColumnRange implements;
  RETURN_IF_ERROR(FitDraft(fitting, draft, implements));

  const DraftCorrection correction{draft ? &*draft : nullptr, &implements};
  TrainingSet set{kSlipFeatures, kLogRatio};
  ForEachPass(fitting.rows, [&](const Row& row, const FieldPass& pass) {
    const double pull_kn = correction.PullKn(row, pass);
    const double log_ratio = std::log(row.Number(q::kSlip) / PlainSlipPct(pass, pull_kn));
    if (std::isfinite(log_ratio)) set.Add(SlipFeatures(pass), log_ratio);
  });
  if (set.size() == 0 || !fitting.Learns(q::kSlip)) {
    fitting.AddInput(kUsualConeIndexes);
    return absl::OkStatus();
  }
  for (const Quantity* input : {&q::kConeIndex, &q::kDrive, &q::kTractorMass})
    fitting.AddInput(*input);
  fitting.AddTarget(ColumnRange::Of(*fitting.rows.fields.Find(q::kSlip.name)));
  return fitting.AddStage("slip", set).status();
}

absl::Status CheckMeasuredPass(const Row& row) {
  Scratch scratch;
  Answer unread = scratch.answer();
  ASSIGN_OR_RETURN(const FieldPass pass, ReadFieldPass(row, unread));
  const double pull_kn = DraftCorrection().PullKn(row, pass);
  if (const double slip = row.Number(q::kSlip);
      slip < 1 && slip * 5 < PlainSlipPct(pass, pull_kn)) {
    return BadField(code::kOutOfRange, q::kSlip.name,
                    Format("is %g, too little for this pull. Is it a fraction?", slip));
  }
  if (MeasuresDraft(row, pass) || (pass.tractor && row.Number(q::kSlip) > 0)) {
    return absl::OkStatus();
  }
  return MissingField(q::kSlip.name,
                      "a training row needs it with a tractor, or draft_kn with an implement.");
}

}  // namespace furrow
