#include "engine/tasks/soil_temperature/requested_days.h"

#include <algorithm>

#include <cmath>
#include "absl/strings/str_split.h"
#include "engine/data/status_macros.h"
#include "engine/tasks/interval.h"
#include "engine/tasks/soil_temperature/ready_date.h"

namespace furrow {
namespace {

namespace q = quantity;

void AddResultDays(const Row& row, const Site& site, std::span<const ByDepth<Estimate>> estimates,
                   Date from, std::span<const size_t> depths, Answer& answer) {
  std::vector<size_t> shown;
  shown.reserve(site.days.size());
  for (size_t day = 0; day < site.days.size(); ++day) {
    if (site.days[day].index && site.days[day].date >= from) shown.push_back(day);
  }
  const size_t first = answer.AddDays(shown.size());
  const std::span<std::string> dates =
      answer.days().Edit<std::string>(q::kDate.name).subspan(first);
  // A date has only one spelling.
  const std::span<const std::string> given = row.Days<std::string>(q::kDate);
  for (size_t i = 0; i < shown.size(); ++i) dates[i] = given[*site.days[shown[i]].index];
  ByDepth<Estimate*> columns{};
  for (const size_t depth : depths)
    columns[depth] = answer.days().Edit<Estimate>(kSoilTemps[depth]->name).data() + first;
  for (size_t i = 0; i < shown.size(); ++i) {
#pragma GCC unroll 8
    for (size_t depth = 0; depth < kDepthCount; ++depth) {
      if (columns[depth] != nullptr) columns[depth][i] = estimates[shown[i]][depth];
    }
  }
}

// What a forecast's own error adds to half an interval: most_c × tanh(lead / days). Fitted to how
// far the estimates for bare soil moved at 32 US stations, in February to April, under simulated
// forecasts. Their anomalies correlated with the true ones by exp(-(lead / 12)²), which is a
// judgment: 0.6 on day 8 or 9, and next to nothing after two weeks.
struct ForecastSpread {
  double most_c;
  double days;
};
constexpr ByDepth<ForecastSpread> kForecastSpreads = {
    {{5.0, 10.5}, {4.4, 11.5}, {3.75, 13}, {2.7, 15.5}, {2.1, 22}}};

void WidenForecast(const Site& site, Date from, std::span<ByDepth<Estimate>> estimates) {
  for (size_t day = 0; day < estimates.size(); ++day) {
    const auto lead = static_cast<double>((site.days[day].date - from).count() + 1);
    for (size_t depth = 0; lead > 0 && depth < kDepthCount; ++depth) {
      Estimate& estimate = estimates[day][depth];
      const auto [most_c, days] = kForecastSpreads[depth];
      const Width width{
          std::hypot((estimate.high - estimate.low) / 2, most_c * std::tanh(lead / days))};
      estimate = WithinLimits(*kSoilTemps[depth], width.Around(estimate.value));
    }
  }
}

}  // namespace

absl::StatusOr<std::vector<size_t>> WantedDepths(const Row& row, const std::vector<size_t>& known) {
  if (!row.Has(q::kDepths)) return known;
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const size_t depth : known) names.push_back(std::to_string(kDepthsCm[depth]));
  std::vector<size_t> wanted;
  const std::string list(row.Text(q::kDepths));
  for (const absl::string_view word : absl::StrSplit(list, ' ', absl::SkipEmpty())) {
    const auto found = std::ranges::find(names, std::string(word));
    if (found == names.end()) {
      return BadField(
          code::kUnknownChoice, q::kDepths.name,
          Format("holds %s; expected any of %s.", Quoted(std::string(word)), Listed(names)));
    }
    wanted.push_back(known[found - names.begin()]);
  }
  return wanted;
}

absl::StatusOr<RequestedDays> ReadRequestedDays(const Row& row, const Site& site,
                                                const std::vector<size_t>& known) {
  ASSIGN_OR_RETURN(std::vector<size_t> depths, WantedDepths(row, known));
  const Date from = ParseDate(row.Text(q::kResultsFrom)).value_or(site.days.front().date);
  if (from <= site.days.back().date) return RequestedDays{std::move(depths), from};
  return BadField(code::kInconsistent, q::kResultsFrom.name,
                  Format("is %s, after the last day, %s. To look ahead, add the forecast as days.",
                         FormatDate(from), FormatDate(site.days.back().date)));
}

void AnswerRequestedDays(const Row& row, const Site& site, const RequestedDays& requested,
                         std::span<ByDepth<Estimate>> estimates, Answer& answer) {
  if (const std::optional<Date> from = ParseDate(row.Text(q::kForecastFrom))) {
    WidenForecast(site, *from, estimates);
    if (*from > site.days.back().date)
      answer.WarnUnused(row, {&q::kForecastFrom}, "it lies after the last day");
  }
  AddResultDays(row, site, estimates, requested.from, requested.depths, answer);
  if (row.Has(q::kThreshold)) {
    AnswerReadyDate(row, site, estimates, answer);
  } else {
    answer.WarnUnused(row, {&q::kSearchFrom, &q::kThresholdDays, &q::kHoldDays},
                      "there is no threshold_c");
  }
}

}  // namespace furrow
