#include "engine/tasks/soil_temperature/ready_date.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "engine/data/text.h"
#include "engine/tasks/soil_temperature/site_estimator.h"

namespace furrow {
namespace {

namespace q = quantity;

Date DefaultSearchStart(const Site& site) {
  return std::max(LastMidwinter(site.latitude, site.days.back().date), site.days.front().date);
}

// When the soil counts as warm enough.
struct WarmthRule {
  double threshold_c;
  size_t window;  // the days that are averaged
  std::chrono::days hold;
  Date from;
};

// The mean at 10 cm over the window that ends with `day`; absent unless each day has an estimate.
double WindowMeanC(std::span<const Estimate> seedbed, double Estimate::* part, size_t day,
                   size_t window) {
  if (day + 1 < window) return kAbsent;
  double sum_c = 0;
  for (const Estimate& one : seedbed.subspan(day + 1 - window, window)) sum_c += one.*part;
  return sum_c / window;
}

struct Search {
  std::optional<Date> first_warm;
  bool any_cold = false;
  // The first of the unjudged days just before first_warm, or at the series' end if none is warm.
  std::optional<Date> unknown_from;
};

// A day is judged only if its whole window has estimates. The days of a gap that was cut short
// have none, so a window never spans missing dates.
Search FindWarmth(const Site& site, std::span<const Estimate> seedbed, double Estimate::* part,
                  const WarmthRule& rule) {
  Search search{.unknown_from = rule.from};
  for (size_t day = rule.window - 1; day < seedbed.size(); ++day) {
    const Date date = site.days[day].date;
    if (date < rule.from) continue;
    const double mean_c = WindowMeanC(seedbed, part, day, rule.window);
    const bool cold = mean_c < rule.threshold_c;
    search.any_cold |= cold;
    if (search.first_warm && cold && date - *search.first_warm <= rule.hold)
      search.first_warm.reset();
    if (search.first_warm) continue;
    if (!IsPresent(mean_c)) {
      search.unknown_from = search.unknown_from.value_or(date);
      continue;
    }
    if (cold || search.unknown_from == date) search.unknown_from.reset();
    if (!cold) search.first_warm = date;
  }
  return search;
}

}  // namespace

Date LastMidwinter(double latitude, Date date) {
  using std::chrono::year_month_day;
  const auto month = latitude < 0 ? std::chrono::August : std::chrono::February;
  year_month_day start = year_month_day(date).year() / month / 1;
  if (Date(start) > date) start -= std::chrono::years(1);
  return start;
}

Estimate SeedbedOn(const Day& day, const ByDepth<Estimate>& estimates) {
  const double reading_c = day.readings_c[kSeedDepth];
  const bool usual = std::abs(reading_c - estimates[kSeedDepth].value) <= kUnusualErrorC;
  return usual ? Estimate::Measured(reading_c) : estimates[kSeedDepth];
}

void AnswerReadyDate(const Row& row, const Site& site, std::span<const ByDepth<Estimate>> estimates,
                     Answer& answer) {
  const WarmthRule rule{
      .threshold_c = row.Number(q::kThreshold),
      .window = static_cast<size_t>(answer.NumberOr(row, q::kThresholdDays, kDefaultThresholdDays)),
      .hold =
          std::chrono::days(static_cast<int>(answer.NumberOr(row, q::kHoldDays, kDefaultHoldDays))),
      .from = *ParseDate(answer.TextOr(row, q::kSearchFrom, FormatDate(DefaultSearchStart(site))))};
  std::vector<Estimate> seedbed(estimates.size());
  std::ranges::transform(site.days, estimates, seedbed.begin(), SeedbedOn);
  const auto find = [&](double Estimate::* part) { return FindWarmth(site, seedbed, part, rule); };
  const double now_c = WindowMeanC(seedbed, &Estimate::value, seedbed.size() - 1, rule.window);
  if (IsPresent(now_c))
    answer.SetPlain<std::string>(q::kReadyNow, now_c >= rule.threshold_c ? "true" : "false");

  const Search expected = find(&Estimate::value);
  if (expected.unknown_from && !expected.first_warm) {
    answer.Warn(code::kResultOmitted, q::kReadyDate.name,
                Format("is unknown: no %d days in a row from %s on have an estimate at 10 cm.",
                       rule.window, FormatDate(*expected.unknown_from)));
    return;
  }
  if (expected.unknown_from) {
    answer.Warn(code::kResultOmitted, q::kReadyDate.name,
                Format("is only the first day that could be judged; the soil may have been ready "
                       "from %s on, for which weather is missing.",
                       FormatDate(*expected.unknown_from)));
  }
  const char* status = expected.any_cold ? "reached" : "always_above";
  answer.SetPlain<std::string>(q::kReadyStatus, expected.first_warm ? status : "not_yet");

  const auto set = [&](const Quantity& quantity, const std::optional<Date>& date) {
    if (date) answer.SetPlain(quantity, FormatDate(*date));
  };
  set(q::kReadyDate, expected.first_warm);
  const Search hopeful = find(&Estimate::high);
  set(q::kReadyDateEarliest, hopeful.unknown_from ? hopeful.unknown_from : hopeful.first_warm);
  set(q::kReadyDateLatest, find(&Estimate::low).first_warm);
}

}  // namespace furrow
