#pragma once

#include <span>
#include <vector>

#include "engine/data/text.h"
#include "engine/tasks/results.h"
#include "engine/tasks/soil_temperature/site.h"

namespace furrow {

// The days and depths that a site asks about.
struct RequestedDays {
  std::vector<size_t> depths;
  Date from;
};

// `known` are the depths that the model answers.
absl::StatusOr<std::vector<size_t>> WantedDepths(const Row& row, const std::vector<size_t>& known);
absl::StatusOr<RequestedDays> ReadRequestedDays(const Row& row, const Site& site,
                                                const std::vector<size_t>& known);

// Writes those days, and the planting date if the row has a threshold. `estimates` holds one entry
// for each of the site's days, and those of a forecast are widened.
void AnswerRequestedDays(const Row& row, const Site& site, const RequestedDays& requested,
                         std::span<ByDepth<Estimate>> estimates, Answer& answer);

// Days of one kind, for a single warning about them all.
struct DayCount {
  int days = 0;
  Date first;

  void Count(Date date) {
    if (days++ == 0) first = date;
  }

  // `what` is a remark, or words that become one only if there are such days.
  void Report(std::string_view code, const Quantity& quantity, const auto& what,
              std::string_view consequence, Answer& answer) const {
    if (days == 0) return;
    answer.Warn(code, quantity.name,
                Compose("%s on %s %s, first %s; %s.",
                        {what, days, days == 1 ? "day" : "days", FormatDate(first), consequence}));
  }
};

}  // namespace furrow
