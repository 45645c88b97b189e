#pragma once

#include <set>
#include <string>

#include "furrow/v1/common.pb.h"
#include "server/service/gate/call.h"
#include "server/service/predict/served_models.h"
#include "server/telemetry/problem_codec.h"

namespace furrow {

// The steps that every prediction RPC shares.

// The rows, or sites, that one call may put to the model.
size_t MostRows(const Model& model);

// INVALID_ARGUMENT for more rows or days than one call may ask about.
absl::Status CheckSize(const Model& model, const Question& question, size_t rows, size_t days);

// The same for a prediction's days of results, where the reply has all of each.
absl::Status CheckResultDays(const Rows& rows);

// Waits for a core, unless the rows and days are few or the call has one already.
absl::Status AwaitCoreFor(size_t rows_and_days, Call& call);

// Puts the rows to `call.record.model`, which `ref` resolved to. If a canary answers in its place,
// the record then names that. Without `allow_partial`, the first bad row fails the call.
absl::StatusOr<Results> Ask(const ServedModels& models, std::string_view ref,
                            const Question& question, const Rows& rows, bool allow_partial,
                            Call& call);

// For a reply that would be too large: keeps the words of only the first problem of each code
// and field.
class ProblemShortener {
 public:
  void Shorten(v1::Problem* problem) {
    if (seen_.emplace(problem->code(), problem->field()).second) return;
    problem->clear_message();
    problem->clear_row();
    problem->clear_text();
    problem->clear_amounts();
  }

 private:
  std::set<std::pair<std::string, std::string>> seen_;
};

}  // namespace furrow
