#include "clients/cli/remote/long_sites.h"

#include <algorithm>
#include <numeric>

#include "clients/cli/remote/joining.h"
#include "engine/data/status_macros.h"
#include "engine/data/vocabulary.h"
#include "server/service/messages/limits.h"

namespace furrow {
namespace {

// No model remembers a day ten years back.
constexpr size_t kHistoryDays = 3650;
constexpr size_t kDaysPerPiece = 10'000;

// A site with these fields, and the days of `all` from `first` up to `end`.
Rows PieceOfSite(const Rows& site, const Table& all, size_t first, size_t end) {
  std::vector<size_t> days(end - first);
  std::iota(days.begin(), days.end(), first);
  Rows piece = site;
  piece.days = all.Select(days);
  piece.day_starts = {0, days.size()};
  return piece;
}

void AppendPiece(Results piece, Results& whole) {
  std::vector<Problem>& warnings = whole.reports[0].warnings;
  for (Problem& warning : piece.reports[0].warnings) {
    const auto same = [&](const Problem& other) {
      return other.code == warning.code && other.field == warning.field;
    };
    if (std::ranges::none_of(warnings, same)) warnings.push_back(std::move(warning));
  }
  PlaceCells(std::move(piece.values.fields), 0, whole.values.fields);
  PlaceCells(std::move(piece.assumed), 0, whole.assumed);
  AppendDays(std::move(piece.values.days), whole.values.days);
  whole.values.day_starts[1] = whole.values.days.size();
}

// The piece that must look for the planting date: the last, unless the search starts years before.
bool HoldsTheSearch(const Row& site, std::span<const std::string> dates, size_t end) {
  constexpr size_t kSearchDays = 400;
  const std::string_view from = site.Text(quantity::kSearchFrom);
  return end == dates.size() || (!from.empty() && from < dates[end - kSearchDays]);
}

void ClearTheSearch(Rows& site) {
  for (const Quantity* setting : {&quantity::kThreshold, &quantity::kThresholdDays,
                                  &quantity::kHoldDays, &quantity::kSearchFrom})
    site.fields.Remove(setting->name);
}

}  // namespace

// Without dates it cannot be cut, and the service refuses it whole.
bool IsLongSite(const Rows& rows, size_t row) {
  return rows.days.size() > 0 &&
         Row(rows, row).Days<std::string>(quantity::kDate).size() > kMaxResultDays;
}

absl::StatusOr<Results> PredictLongSite(
    const Rows& rows, size_t row, absl::FunctionRef<absl::StatusOr<Results>(const Rows&)> ask) {
  const std::span<const std::string> dates = Row(rows, row).Days<std::string>(quantity::kDate);
  const std::string results_from(Row(rows, row).Text(quantity::kResultsFrom));
  const size_t offset = rows.day_starts[row];
  Rows site;
  site.fields = rows.fields.Select({&row, 1});
  site.extra = rows.extra.Select({&row, 1});
  Results whole(1);
  for (size_t start = 0; start < dates.size(); start += kDaysPerPiece) {
    const size_t first = start - std::min(start, kHistoryDays);
    const size_t end = std::min(start + kDaysPerPiece, dates.size());
    const bool wanted = end == dates.size() || results_from <= dates[end - 1];
    Rows piece = PieceOfSite(site, rows.days, offset + first, offset + end);
    piece.fields.Edit<std::string>(quantity::kResultsFrom.name)[0] =
        wanted ? std::max(results_from, dates[start]) : dates[end - 1];
    ClearTheSearch(HoldsTheSearch(Row(site, 0), dates, end) ? site : piece);

    ASSIGN_OR_RETURN(Results answer, ask(piece));
    if (answer.reports[0].error) {
      MoveError(0, first, answer.reports[0]);
      return answer;
    }
    if (!wanted) answer.values.days = Table();
    AppendPiece(std::move(answer), whole);
  }
  return whole;
}

}  // namespace furrow
