#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "engine/logs/job_facts.h"
#include "engine/logs/track.h"

namespace furrow::logs {

// Writes tracks as one GeoJSON FeatureCollection (RFC 7946), a piece at a time: a LineString for
// each spell of one activity.
class GeoJsonWriter {
 public:
  explicit GeoJsonWriter(std::function<absl::Status(std::string_view)> write);

  // The lines get the job's index among those added, since ids need not differ.
  absl::Status Add(const JobFacts& facts, const Track& track);
  absl::Status Finish();

 private:
  std::function<absl::Status(std::string_view)> write_;
  std::string unwritten_;
  size_t jobs_ = 0;
  bool has_features_ = false;
};

}  // namespace furrow::logs
