#include "server/service/predict/prediction.h"

#include <algorithm>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "server/service/messages/limits.h"
#include "server/service/predict/probe_truths.h"
#include "server/service/predict/trial_calls.h"

namespace furrow {
namespace {

// So few cost about as much to answer as to refuse.
constexpr size_t kRowsWithoutATurn = 8;

absl::StatusOr<Results> AskWhileWanted(const Version& version, const Question& question,
                                       const Rows& rows, const Call& call) {
  absl::Status wanted;
  Results results = (*version.model)->Ask(question, rows, [&] {
    wanted = call.CheckWanted();
    return !wanted.ok();
  });
  RETURN_IF_ERROR(wanted);
  return results;
}

// No caller is refused by a canary where the serving version would have answered.
absl::StatusOr<Results> AskCanary(Trial& trial, const Question& question, const Rows& rows,
                                  Call& call) {
  ASSIGN_OR_RETURN(Results tried, AskWhileWanted(*trial.candidate(), question, rows, call));
  const auto refused = [](const RowReport& report) { return report.error != nullptr; };
  if (std::ranges::any_of(tried.reports, refused)) {
    ASSIGN_OR_RETURN(Results usual, AskWhileWanted(*call.record.model, question, rows, call));
    for (size_t row = 0; row < rows.size(); ++row) {
      if (!tried.reports[row].error || usual.reports[row].error) continue;
      trial.CountFallback();
      return usual;
    }
  }
  call.record.model = trial.candidate();
  return tried;
}

absl::Status CountRows(const Results& results, bool allow_partial, CallRecord& record) {
  for (const RowReport& report : results.reports) {
    if (!report.error) {
      ++record.rows;
      if (report.warnings.empty()) continue;
      if (std::ranges::count(report.warnings, code::kOutsideTraining, &Problem::code) > 0) {
        ++record.rows_outside_training;
      }
    } else if (allow_partial) {
      ++record.row_errors[report.error->code];
    } else {
      return ToStatus(*report.error);
    }
    for (const Problem& warning : report.warnings) ++record.warnings[warning.code];
  }
  return absl::OkStatus();
}

}  // namespace

size_t MostRows(const Model& model) {
  if (model.task().row_kind != RowKind::kPlain) return kMaxRows;
  // In the reply a row takes up to 28 bytes for each target, and about 70 for a shortened warning.
  return std::min(kMaxTableRows, kMaxReplyBytes / (28 * model.fitted().targets().size() + 70));
}

absl::Status CheckSize(const Model& model, const Question& question, size_t rows, size_t days) {
  const size_t most_decided = question.inputs.series() ? kMaxOutlookSites : kMaxPlanRows;
  const size_t most_rows = question.decide == nullptr ? MostRows(model) : most_decided;
  const size_t most_days = question.inputs.series() ? kMaxDays : 0;
  if (rows <= most_rows && days <= most_days) return absl::OkStatus();
  return absl::InvalidArgumentError(
      Format("the request has over %d %s; split it into several calls",
             rows > most_rows ? most_rows : most_days, rows > most_rows ? "rows" : "days"));
}

absl::Status CheckResultDays(const Rows& rows) {
  if (rows.days.size() <= kMaxResultDays) return absl::OkStatus();
  size_t count = 0;
  for (size_t row = 0; row < rows.size(); ++row) {
    const Row site(rows, row);
    const std::string_view from = site.Text(quantity::kResultsFrom);
    // Dates as YYYY-MM-DD sort as text.
    count += std::ranges::count_if(site.Days<std::string>(quantity::kDate),
                                   [&](const std::string& date) { return date >= from; });
  }
  if (count <= kMaxResultDays) return absl::OkStatus();
  return absl::InvalidArgumentError(
      Format("the request asks for %d days of results, and a reply holds %d; send fewer sites, or "
             "set results_from",
             count, kMaxResultDays));
}

// Hundreds of busy threads would starve the one that reads the sockets, and that refuses calls.
absl::Status AwaitCoreFor(size_t rows_and_days, Call& call) {
  if (rows_and_days <= kRowsWithoutATurn) return absl::OkStatus();
  return call.AwaitCore();
}

absl::StatusOr<Results> Ask(const ServedModels& models, std::string_view ref,
                            const Question& question, const Rows& rows, bool allow_partial,
                            Call& call) {
  if (rows.size() == 0)
    return BadField(code::kMissingField, "rows", "is empty; expected at least one");
  RETURN_IF_ERROR(AwaitCoreFor(rows.size() + rows.days.size(), call));
  const TrialPtr trial = models.TrialFor(ref, *call.record.model);
  ASSIGN_OR_RETURN(Results results, trial != nullptr && GoesToCanary(*trial, rows, call)
                                        ? AskCanary(*trial, question, rows, call)
                                        : AskWhileWanted(*call.record.model, question, rows, call));
  if (trial != nullptr) {
    trial->CountAnswer(*call.record.model);
    OfferForComparison(*trial, question, rows, call);
  }
  RETURN_IF_ERROR(CountRows(results, allow_partial, call.record));
  if (question.decide == nullptr) call.record.truths = ProbeTruths(rows, results);
  return results;
}

}  // namespace furrow
