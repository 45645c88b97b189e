#include "engine/tasks/soil_temperature/forecast.h"

#include <algorithm>
#include <cmath>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/learn/simd/arrays.h"
#include "engine/tasks/soil_temperature/general_block.h"
#include "engine/tasks/soil_temperature/requested_days.h"

namespace furrow {
namespace {

namespace q = quantity;

// With less history than this the errors grow quickly, and the reply says so.
constexpr int kWarmUpDays = 14;

// About ten times the general stage's usual error. Any soil above -10 °C that is read in
// Fahrenheit is off by more than this.
constexpr double kMostReadingErrorC = 18;

// WithinLimits of Width::Around, written in place: it runs five times for each day.
inline void SetSoilEstimate(size_t depth, double value_c, Width width, Estimate& estimate) {
  const Quantity& soil = *kSoilTemps[depth];
  const auto bounded = [least = soil.min, most = soil.max](double c) {
    return std::min(std::max(c, least), most);
  };
  estimate.value = bounded(value_c);
  estimate.low = bounded(value_c - width.half);
  estimate.high = bounded(value_c + width.half);
  estimate.basis = width.basis;
}

constexpr ByDepth<Estimate> kNoEstimates{};

}  // namespace

// One site's state on the way through its days.
class Forecaster::Walk {
 public:
  Walk(const Forecaster& forecaster, const Row& row, const Site& site, const Novelty& site_novelty,
       Date results_from)
      : stages_(forecaster.stages_),
        widths_(forecaster.widths_),
        site_novelty_(site_novelty),
        results_from_(results_from),
        memory_(site.sunlight) {
    for (const Quantity* input : {&q::kAirTempMin, &q::kAirTempMax, &q::kPrecipitation}) {
      const ColumnRange* range = forecaster.fitted_.Input(*input);
      const std::span<const double> cells = row.Days<double>(*input);
      if (range != nullptr && !simd::AllWithin(cells, range->min, range->max))
        watched_.push_back({input, range, cells});
    }
    for (const Quantity* probe : kSoilTemps) has_probes_ |= !row.Days<double>(*probe).empty();
  }

  // The weather runs a block of days ahead of the readings, which cannot change what it remembers.
  std::vector<ByDepth<Estimate>> Through(std::span<const Day> days) {
    std::vector<ByDepth<Estimate>> estimates;
    estimates.reserve(days.size());
    GeneralBlock block(stages_);
    std::array<HistoryKind, GeneralBlock::kMostDays> kinds;
    const auto finish_block = [&] {
      const size_t count = block.size();
      block.Finish();
      const size_t first = estimates.size();
      estimates.resize(first + count, kNoEstimates);
      for (size_t i = 0; i < count; ++i) {
        const Day& day = days[first + i];
        const ByDepth<double> general_c = block.GeneralC(i);
        const Novelty novelty = NoveltyOf(day);
        if (was_read_) {
          estimates[first + i] = WithProbes(kinds[i], general_c, novelty);
        } else {
          WithoutProbes(kinds[i], general_c, novelty, estimates[first + i]);
        }
        // Only now, with the day predicted, are its own readings taken in.
        if (has_probes_) TakeReadings(day, general_c);
      }
    };
    for (const Day& day : days) {
      const bool was_warm = memory_.age() > 0;
      memory_.Advance(day.date, day.weather);
      if (!block.Takes(memory_)) finish_block();
      if (memory_.age() == 0) {
        PassUnanswered(day, was_warm);
        estimates.push_back(kNoEstimates);
        continue;
      }
      CountShortcomings(day);
      kinds[block.size()] = HistoryKind::Of(memory_, stages_.site.reads_skew);
      block.Add(memory_);
    }
    finish_block();
    return estimates;
  }

  // A few wild readings are a probe's faults, but mostly wild ones are the caller's.
  absl::Status CheckReadings() const {
    for (const size_t depth : stages_.depths) {
      if (too_warm_[depth] * 2 <= readings_[depth]) continue;
      return BadField(code::kOutOfRange, kSoilTemps[depth]->name,
                      Compose("is over %s warmer than the weather allows on %s of %s days. "
                              "Is it in Fahrenheit?",
                              {AmountOf(q::kTemperatureChange, kMostReadingErrorC),
                               too_warm_[depth], readings_[depth]}));
    }
    return absl::OkStatus();
  }

  void Report(Answer& answer) const {
    static const std::string young = Format("follows fewer than %d days of history", kWarmUpDays);
    young_.Report(code::kShortHistory, q::kDate, young, "intervals are wider", answer);
    if (filled_.days > 0) {
      filled_.Report(code::kGapFilled, q::kAirTempMin,
                     Compose("or %s is missing", {q::kAirTempMax}), "filled from the days before",
                     answer);
    }
    rain_filled_.Report(code::kGapFilled, q::kPrecipitation, "is missing",
                        "the recent average stands in", answer);
    if (restarts_.days > 0) {
      answer.Warn(code::kWarmUpRestarted, q::kDate.name,
                  Format("has %d %s of over %d days without air temperatures, first at %s; the "
                         "warm-up starts again after each.",
                         restarts_.days, restarts_.days == 1 ? "gap" : "gaps", kMostFilledDays,
                         FormatDate(restarts_.first)));
    }
    unanswered_.Report(code::kResultOmitted, q::kDate, "has no recent air temperature",
                       "those days have no estimate", answer);
    for (const Watched& input : watched_) {
      input.outside.Report(code::kOutsideTraining, *input.quantity,
                           "is outside the model's training range", "intervals are wider", answer);
    }
    for (size_t depth = 0; depth < kDepthCount; ++depth) {
      unusual_[depth].Report(code::kUnusualReading, *kSoilTemps[depth],
                             "is far from both the estimate and the reading before it",
                             "intervals are wider until the next reading", answer);
      ignored_[depth].Report(code::kReadingIgnored, *kSoilTemps[depth],
                             "is far from what the weather allows", "not used", answer);
    }
  }

 private:
  struct Watched {
    const Quantity* quantity;
    const ColumnRange* range;
    std::span<const double> cells;
    DayCount outside;
  };

  void PassUnanswered(const Day& day, bool was_warm) {
    if (was_warm) restarts_.Count(day.date);
    if (day.index && day.date >= results_from_) unanswered_.Count(day.date);
    anchors_ = {};
  }

  void CountShortcomings(const Day& day) {
    if (memory_.age() < kWarmUpDays && day.index && day.date >= results_from_)
      young_.Count(day.date);
    if (!IsPresent(day.weather.mean_c)) {
      filled_.Count(day.date);
    } else if (!IsPresent(day.weather.rain_mm) && memory_.knows_rain()) {
      rain_filled_.Count(day.date);
    }
  }

  Novelty NoveltyOf(const Day& day) {
    Novelty novelty = site_novelty_;
    for (Watched& input : watched_) {
      if (day.index && novelty.Note(input.range, input.cells[*day.index]))
        input.outside.Count(day.date);
    }
    return novelty;
  }

  // Most days have the widths of the day before. A depth that the model lacks stays absent.
  void WithoutProbes(const HistoryKind& kind, const ByDepth<double>& general_c,
                     const Novelty& novelty, ByDepth<Estimate>& estimates) {
    if (kind != latest_.kind || novelty.stretch() != latest_.stretch) {
      latest_ = {kind, novelty.stretch()};
      for (const size_t depth : stages_.depths) {
        latest_.widths[depth] =
            novelty.Widen(widths_[depth].WithGap(widths_[depth].ForHistory(kind), kind));
      }
    }
#pragma GCC unroll 8
    for (size_t depth = 0; depth < kDepthCount; ++depth)
      SetSoilEstimate(depth, general_c[depth], latest_.widths[depth], estimates[depth]);
  }

  // Each depth follows whichever probe promises it the narrowest interval, if any does better than
  // none: usually its own, else a neighbor.
  ByDepth<Estimate> WithProbes(const HistoryKind& kind, const ByDepth<double>& general_c,
                               const Novelty& novelty) const {
    ByDepth<Estimate> estimates;
    ByDepth<std::optional<ByDepth<double>>> anchored;
    for (const size_t depth : stages_.depths) {
      Width width = widths_[depth].ForHistory(kind);
      std::optional<size_t> best;
      for (const size_t source : stages_.depths) {
        if (anchors_[source].lag() == 0 || stages_.probes[source] == nullptr) continue;
        const Width offered = widths_[depth].ForProbe(source, anchors_[source]);
        if (offered.half >= width.half) continue;
        width = offered;
        best = source;
      }
      if (best && !anchored[*best]) {
        anchored[*best] =
            stages_.Anchored(*best, anchors_[*best], anchors_[*best].lag(), general_c);
      }
      if (best && doubts_c_[*best] > 0) width = {std::hypot(width.half, doubts_c_[*best])};
      const double value_c = best ? (*anchored[*best])[depth] : general_c[depth];
      SetSoilEstimate(depth, value_c, novelty.Widen(widths_[depth].WithGap(width, kind)),
                      estimates[depth]);
    }
    return estimates;
  }

  void TakeReadings(const Day& day, const ByDepth<double>& general_c) {
    for (const double reading_c : day.readings_c) was_read_ = was_read_ || IsPresent(reading_c);
    if (!was_read_) return;
    for (const size_t depth : stages_.depths) TakeReading(day, depth, general_c);
  }

  void TakeReading(const Day& day, size_t depth, const ByDepth<double>& general_c) {
    double error_c = day.readings_c[depth] - general_c[depth];
    if (IsPresent(error_c)) ++readings_[depth];
    if (error_c > kMostReadingErrorC) ++too_warm_[depth];
    if (std::abs(error_c) > kMostReadingErrorC) {
      ignored_[depth].Count(day.date);
      error_c = kAbsent;
    }
    if (IsPresent(error_c)) {
      const double surprise_c =
          std::min(std::abs(error_c), std::abs(error_c - anchors_[depth].latest_error_c()));
      doubts_c_[depth] = surprise_c > kUnusualErrorC ? surprise_c : 0;
      if (surprise_c > kUnusualErrorC) unusual_[depth].Count(day.date);
    }
    anchors_[depth].Advance(error_c, general_c);
  }

  const SoilStages& stages_;
  const ByDepth<DepthWidths>& widths_;
  Novelty site_novelty_;
  Date results_from_;
  WeatherMemory memory_;
  struct {
    HistoryKind kind;
    double stretch = 1;
    ByDepth<Width> widths;
  } latest_;
  bool has_probes_ = false;
  bool was_read_ = false;  // any of them, on any day so far
  ByDepth<Anchor> anchors_;
  ByDepth<double> doubts_c_{};  // how far off the latest reading may be; zero for a usual one

  std::vector<Watched> watched_;  // only those that may leave their range
  DayCount young_;
  DayCount filled_;
  DayCount rain_filled_;
  DayCount restarts_;
  DayCount unanswered_;
  ByDepth<DayCount> unusual_;
  ByDepth<DayCount> ignored_;
  ByDepth<int> readings_{};
  ByDepth<int> too_warm_{};
};

Forecaster::Forecaster(const Fitted& fitted, const SoilStages& stages, const Forecaster* base)
    : fitted_(fitted), base_(base), stages_(stages) {
  for (const size_t depth : stages.depths) widths_[depth] = DepthWidths(fitted, stages, depth);
}

bool Forecaster::IsForBase(const Row& row, const Site& site, Answer& answer) const {
  if (base_ == nullptr) return false;
  if (LocalityOf(fitted_).IsElsewhere(site.latitude, site.longitude, "the built-in answers",
                                      answer))
    return true;
  if (!Novelty().Note(fitted_.Input(q::kSurface), row.Text(q::kSurface))) return false;
  answer.Warn(code::kOutsideTraining, q::kSurface.name,
              Format("is %s, where the model had no probe; the built-in answers.", site.surface));
  return true;
}

Novelty Forecaster::SiteNovelty(const Row& row, const Site& site, Answer& answer) const {
  Novelty novelty;
  // The model knows the hemispheres only by their sunlight, so its ranges hold for both.
  const auto is_beyond = [&](const ColumnRange* range, std::string_view of_what) {
    if (!novelty.Note(range, std::abs(site.latitude))) return false;
    answer.Warn(code::kOutsideTraining, q::kLatitude.name,
                Format("is %g, outside the model's %.4g to %.4g north or south%s; intervals are "
                       "wider.",
                       site.latitude, range->min, range->max, of_what));
    return true;
  };
  const ColumnRange* bare = stages_.on_bare ? fitted_.Derived(BareStages::kLatitudes) : nullptr;
  if (!is_beyond(fitted_.Input(q::kLatitude), "") && !is_beyond(bare, " for bare soil") &&
      LocalityOf(fitted_).IsElsewhere(site.latitude, site.longitude, "intervals are wider", answer))
    novelty.NoteUnknown();
  novelty.Check(fitted_.Input(q::kSurface), row.Text(q::kSurface), answer);
  return novelty;
}

// The base walks the days by itself, since it passes a reading on to other depths by how far the
// reading lies from its own estimate, and not from the adapted one.
void Forecaster::FillUnreadDepths(const Row& row, const Site& site, std::span<const Future> futures,
                                  SoilCourses& courses) const {
  std::vector<size_t> unread = stages_.depths;
  std::erase_if(unread, [&](size_t depth) { return stages_.site.trends[depth] != nullptr; });
  if (unread.empty()) return;
  const auto fill = [&](const SoilCourses::Course& general, SoilCourses::Course& course) {
    for (size_t day = 0; day < course.size(); ++day) {
      for (const size_t depth : unread) course[day][depth] = general[day][depth];
    }
  };
  Scratch scratch;
  Answer unheard = scratch.answer();
  Walk walk(*base_, row, site, base_->SiteNovelty(row, site, unheard), site.days.front().date);
  fill(walk.Through(site.days), courses.so_far);
  for (size_t i = 0; i < futures.size(); ++i)
    fill(Walk(walk).Through(futures[i]), courses.futures[i]);
}

absl::StatusOr<SoilCourses> Forecaster::OwnCourses(const Row& row, const Site& site,
                                                   Date results_from,
                                                   std::span<const Future> futures,
                                                   Answer& answer) const {
  Walk walk(*this, row, site, SiteNovelty(row, site, answer), results_from);
  SoilCourses courses{stages_.depths, walk.Through(site.days)};
  RETURN_IF_ERROR(walk.CheckReadings());
  for (const Future& future : futures) courses.futures.push_back(Walk(walk).Through(future));
  if (base_ != nullptr) FillUnreadDepths(row, site, futures, courses);
  if (!site.doubt.empty()) answer.Warn(code::kOutsideTraining, q::kAirTempMax.name, site.doubt);
  walk.Report(answer);
  return courses;
}

absl::StatusOr<SoilCourses> Forecaster::Continue(const Row& row, const Site& site,
                                                 Date results_from, std::span<const Future> futures,
                                                 Answer& answer) const {
  const Forecaster& forecaster = IsForBase(row, site, answer) ? *base_ : *this;
  return forecaster.OwnCourses(row, site, results_from, futures, answer);
}

absl::Status Forecaster::AnswerSite(const Row& row, Answer& answer) const {
  ASSIGN_OR_RETURN(const Site site, ReadSite(row));
  if (IsForBase(row, site, answer)) return base_->AnswerSite(row, answer);
  ASSIGN_OR_RETURN(const RequestedDays question, ReadRequestedDays(row, site, stages_.depths));
  ASSIGN_OR_RETURN(SoilCourses courses, OwnCourses(row, site, question.from, {}, answer));
  AnswerRequestedDays(row, site, question, courses.so_far, answer);
  return absl::OkStatus();
}

}  // namespace furrow
