#include "engine/tasks/fuel/rates.h"

#include <algorithm>

namespace furrow {
namespace {

double PerHour(const Job& job, double amount) {
  return job.total_h > 0 || !IsPresent(amount) ? amount / job.total_h : 0;
}

double WorkingShare(const Job& job) { return PerHour(job, job.working_h); }

}  // namespace

std::optional<std::vector<double>> RateForm::Features(const Job& job) const {
  std::vector<double> values = compute(job);
  if (!std::ranges::all_of(values, [](double value) { return IsPresent(value); })) {
    return std::nullopt;
  }
  return values;
}

std::span<const RateForm> RateForms() {
  using Values = std::vector<double>;
  static const std::vector<RateForm> forms = {
      {"working time, load",
       {"working_share", "other_share", "working_share_by_load"},
       [](const Job& job) {
         return Values{WorkingShare(job), 1 - WorkingShare(job), WorkingShare(job) * job.load};
       }},
      {"working time",
       {"working_share", "other_share"},
       [](const Job& job) { return Values{WorkingShare(job), 1 - WorkingShare(job)}; }},
      {"distances",
       {"constant", "traveled_km_per_h", "working_km_per_h", "turning_km_per_h"},
       [](const Job& job) {
         return Values{1, PerHour(job, job.traveled_km), PerHour(job, job.working_km),
                       PerHour(job, job.turning_km)};
       }},
      {"total time, load",
       {"constant", "load"},
       [](const Job& job) { return Values{1, job.load}; }},
      {"total time", {"constant"}, [](const Job& /*job*/) { return Values{1}; }},
  };
  return forms;
}

}  // namespace furrow
