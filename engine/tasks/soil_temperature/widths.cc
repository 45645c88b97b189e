#include "engine/tasks/soil_temperature/widths.h"

#include <algorithm>
#include <cmath>

#include "engine/data/text.h"

namespace furrow {
namespace {

std::string Days(int count) { return Format("%d %s", count, count == 1 ? "day" : "days"); }

// Sampling noise must not make an interval narrower for knowing less.
template <typename Widths>
void NeverNarrowing(Widths&& widths) {
  double widest = 0;
  for (Width& width : widths) {
    width.half = std::max(widest, width.half);
    if (width.basis == Basis::kCalibrated) widest = width.half;
  }
}

Condition OnSurface(bool bare, const Condition& condition) {
  return bare ? Condition{"bare", "bare soil"}.And(condition) : condition;
}

// Finds one depth's widths. Where bare soil was never measured, the width under grass stands in, as
// nominal, and grows as it does at a depth that was measured.
class WidthFinder {
 public:
  WidthFinder(const Fitted& fitted, const SoilStages& stages, size_t depth)
      : fitted_(fitted), stages_(stages), depth_(depth) {}

  // `name` gives the condition for a probe's depth, on bare soil or not.
  template <typename Name>
  Width Of(size_t source, const Name& name) const {
    const bool own = stages_.HasBareWidths(depth_) && stages_.HasBareWidths(source);
    return fitted_.WidthOf(kSoilTemps[depth_]->name, name(source, own));
  }

  // Turns widths that only stand in into nominal ones, grown as under the condition `name`.
  template <typename Name>
  void GrowStandIns(size_t source, const Name& name, std::span<Width> widths) const {
    if (!stages_.on_bare || (WasMeasured(depth_) && WasMeasured(source))) return;
    const size_t guide = stages_.bare.measured_depths.back();
    const auto half = [&](bool bare) {
      return fitted_.WidthOf(kSoilTemps[guide]->name, name(guide, bare)).half;
    };
    for (Width& width : widths) width = {width.half * std::fmax(1, half(true) / half(false))};
  }

  Width OfGap(int days) const {
    return Of(depth_, [&](size_t, bool bare) { return GapCondition(days, bare); });
  }

 private:
  bool WasMeasured(size_t depth) const {
    return stages_.HasBareWidths(depth) || stages_.site.trends[depth] != nullptr;
  }

  const Fitted& fitted_;
  const SoilStages& stages_;
  size_t depth_;
};

}  // namespace

Condition HistoryCondition(int days, Inputs inputs, bool bare) {
  std::string length = days == kHistoryDays.back() ? "a year" : Days(days);
  if (bare && days >= kLongBareHistoryDays) {
    days = kLongBareHistoryDays;
    length = Days(days) + " or more";
  }
  Condition history = OnSurface(bare, {Format("%dd_history", days), length + " of history"});
  if (inputs == Inputs::kNoRain) return history.And({"no_rain", "no rain"});
  if (inputs == Inputs::kMeanOnly) return history.And({"mean_only", "mean air temperature only"});
  return history;
}

Condition GapCondition(int filled_days, bool bare) {
  return OnSurface(bare, {Format("%dd_gap", filled_days), Days(filled_days) + " into a gap"});
}

Condition ProbeCondition(size_t source, int lag, bool record, bool bare) {
  const int depth_cm = kDepthsCm[source];
  return OnSurface(bare, {Format("%dd_lag+%s_%dcm", lag, record ? "daily" : "single", depth_cm),
                          Format("%s after %s at %d cm", Days(lag),
                                 record ? "daily readings" : "one reading", depth_cm)});
}

std::vector<Condition> SiteConditions() {
  std::vector<Condition> all;
  for (const bool bare : {false, true}) {
    for (const Inputs inputs : kAllInputs) {
      for (const int days : kHistoryDays) all.push_back(HistoryCondition(days, inputs, bare));
    }
    for (int days = 0; days <= kMostFilledDays; ++days) all.push_back(GapCondition(days, bare));
    for (size_t source = 0; source < kDepthCount; ++source) {
      for (const int lag : kProbeLags) {
        for (const bool record : {false, true})
          all.push_back(ProbeCondition(source, lag, record, bare));
      }
    }
  }
  return all;
}

DepthWidths::DepthWidths(const Fitted& fitted, const SoilStages& stages, size_t depth) {
  const WidthFinder finder(fitted, stages, depth);
  for (const Inputs inputs : kAllInputs) {
    auto& widths = history_[static_cast<size_t>(inputs)];
    for (size_t i = 0; i < widths.size(); ++i) {
      const auto name = [&](size_t, bool bare) {
        return HistoryCondition(kHistoryDays[i], inputs, bare);
      };
      widths[i] = finder.Of(depth, name);
      // A short record cannot test a long history, which is then taken to do no better or worse.
      if (i > 0 &&
          !fitted.FindWidth(kSoilTemps[depth]->name, name(depth, stages.HasBareWidths(depth))))
        widths[i].half = widths[i - 1].half;
    }
    NeverNarrowing(std::ranges::subrange(widths.rbegin(), widths.rend()));
    const auto longest = [&](size_t, bool bare) {
      return HistoryCondition(kHistoryDays.back(), inputs, bare);
    };
    finder.GrowStandIns(depth, longest, widths);
  }

  for (size_t source = 0; source < kDepthCount; ++source) {
    for (const bool record : {false, true}) {
      ByLag& widths = probe_[source][record ? 1 : 0];
      for (size_t i = 0; i < widths.size(); ++i) {
        widths[i] = finder.Of(source, [&](size_t probe, bool bare) {
          return ProbeCondition(probe, kProbeLags[i], record, bare);
        });
      }
      NeverNarrowing(widths);
      const auto after_a_week = [&](size_t probe, bool bare) {
        return ProbeCondition(probe, 7, record, bare);
      };
      finder.GrowStandIns(source, after_a_week, widths);
    }
  }

  // Errors from a gap are independent of the others, so they add in quadrature.
  const double without_gap = finder.OfGap(0).half;
  double widest = without_gap;
  for (int days = 1; days <= kMostFilledDays; ++days) {
    widest = std::max(widest, finder.OfGap(days).half);
    gap_extra_[days - 1] = std::sqrt(widest * widest - without_gap * without_gap);
  }
}

Width DepthWidths::ForHistory(const HistoryKind& kind) const {
  return history_[static_cast<size_t>(kind.inputs)][kind.length];
}

Width DepthWidths::ForProbe(size_t source, const Anchor& anchor) const {
  const auto lag = std::ranges::lower_bound(kProbeLags, anchor.lag());
  return probe_[source][anchor.has_record() ? 1 : 0][lag - kProbeLags.begin()];
}

Width DepthWidths::WithGap(Width width, const HistoryKind& kind) const {
  if (kind.filled_days > 0) width.half = std::hypot(width.half, gap_extra_[kind.filled_days - 1]);
  return width;
}

}  // namespace furrow
