#include "engine/decisions/outlook/soil_paths.h"

#include <cmath>

#include "engine/decisions/outlook/draws.h"
#include "engine/decisions/outlook/station_constants.h"
#include "engine/tasks/soil_temperature/ready_date.h"

namespace furrow::outlook {

Estimate SeedbedOf(const Timeline& timeline, size_t day, size_t future) {
  const ByDepth<Estimate>& soil = timeline.SoilOf(day, future);
  return day > timeline.today() ? soil[kSeedDepth] : SeedbedOn(timeline.DayOf(day), soil);
}

SoilPaths::SoilPaths(const Timeline& timeline, size_t first) : first_(first) {
  // They cost little beside a future.
  constexpr size_t kPathsPerFuture = 4;
  count_ = kPathsPerFuture * timeline.futures();
  temperatures_c_.reserve(count_ * (timeline.size() - first));
  Random random(/*seed=*/2);
  const Wanderers lasting(count_, random);
  Wanderers fading(count_, random, kErrorFadeDays);
  const double lasting_part = std::sqrt(kLastingErrorShare);
  const double fading_part = std::sqrt(1 - kLastingErrorShare);
  for (size_t day = first; day < timeline.size(); ++day) {
    fading.Advance();
    for (size_t future = 0, path = 0; future < timeline.futures(); ++future) {
      const Estimate soil = SeedbedOf(timeline, day, future);
      const double deviation_c = DeviationOf(soil);
      for (size_t i = 0; i < kPathsPerFuture; ++i, ++path) {
        temperatures_c_.push_back(
            soil.value + deviation_c * (lasting_part * lasting[path] + fading_part * fading[path]));
      }
    }
  }
}

}  // namespace furrow::outlook
