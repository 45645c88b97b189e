#pragma once

#include <string>
#include <vector>

#include "engine/tasks/task.h"
#include "engine/tasks/traction/field_pass.h"

namespace furrow {

// What serving and fitting share: the features of `traction/1`.

// Both stages give the logarithm of measured over calculated.
inline const std::vector<std::string> kLogRatio = {"log_ratio"};
inline const std::vector<std::string> kSlipFeatures = {"log_cone_index"};

std::vector<std::string> DraftFeatureNames(const ColumnRange& implements);
std::vector<double> DraftFeatures(const Row& row, const ColumnRange& implements);
std::vector<double> SlipFeatures(const FieldPass& pass);

// The factor that a stage gives.
double Correction(const Stage& stage, const std::vector<double>& features);

// The draft stage, as both fitting and serving apply it. Without a stage it corrects nothing.
struct DraftCorrection {
  const Stage* stage = nullptr;
  const ColumnRange* implements = nullptr;  // those that the stage was fitted to

  // What was learned about one implement says nothing about another, or about coefficients that the
  // caller may have corrected already.
  bool Applies(const Row& row) const;

  double ExpectedKn(const Row& row, const FieldPass& pass) const;

  // The known draft if the row has one, else the expected.
  double PullKn(const Row& row, const FieldPass& pass) const;
};

// Brixius's slip; absent without a tractor, or if it cannot make the pull.
double PlainSlipPct(const FieldPass& pass, double draft_kn);

// Calls `visit` for each training row, all of which have passed CheckMeasuredPass.
template <typename Visit>
void ForEachPass(const Rows& rows, const Visit& visit) {
  Scratch scratch;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Row row(rows, i);
    Answer unread = scratch.answer();
    if (const auto pass = ReadFieldPass(row, unread); pass.ok()) visit(row, *pass);
  }
}

absl::Status CheckMeasuredPass(const Row& row);
absl::Status FitTraction(const Fitting& fitting);

}  // namespace furrow
