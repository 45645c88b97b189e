#include "engine/logs/geojson.h"

#include <google/protobuf/util/json_util.h>
#include <google/protobuf/wrappers.pb.h>

#include <utility>

#include "absl/time/time.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/logs/sample.h"

namespace furrow::logs {
namespace {

constexpr size_t kPieceBytes = size_t{256} << 10;

// By activity, under the name that geojson.io and other viewers of the simplestyle spec look for.
constexpr std::array<std::string_view, kActivityNames.size()> kColors = {
    "#009e73", "#e69f00", "#0072b2", "#d55e00", "#999999"};

std::string JsonText(const std::string& text) {
  google::protobuf::StringValue value;
  value.set_value(text);
  std::string json;
  return google::protobuf::util::MessageToJsonString(value, &json).ok() ? json : "null";
}

std::string JsonTime(int64_t time_ms) {
  if (time_ms < kFirstDateMs) return "null";
  return absl::FormatTime(R"("%Y-%m-%dT%H:%M:%E*SZ")", absl::FromUnixMillis(time_ms),
                          absl::UTCTimeZone());
}

}  // namespace

GeoJsonWriter::GeoJsonWriter(std::function<absl::Status(std::string_view)> write)
    : write_(std::move(write)), unwritten_(R"({"type":"FeatureCollection","features":[)") {}

absl::Status GeoJsonWriter::Add(const JobFacts& facts, const Track& track) {
  const std::string job = Format(R"("job_index":%d,"job_id":%s,"machine_id":%s)", jobs_++,
                                 JsonText(facts.job_id), JsonText(facts.machine_id));
  for (const auto& [activity, fixes] : track.Lines()) {
    const auto kind = static_cast<size_t>(activity);
    unwritten_ += std::exchange(has_features_, true) ? ",\n" : "\n";
    unwritten_ += Format(R"({"type":"Feature","properties":{%s,"state":"%s","stroke":"%s",)"
                         R"("start_time":%s,"duration_s":%.10g},)"
                         R"("geometry":{"type":"LineString","coordinates":[)",
                         job, kActivityNames[kind], kColors[kind], JsonTime(fixes.front().time_ms),
                         Seconds(fixes.back().time_ms - fixes.front().time_ms));
    for (const Track::Fix& fix : fixes) {
      unwritten_ += Format("[%.7f,%.7f]%s", fix.position.longitude, fix.position.latitude,
                           &fix == &fixes.back() ? "]}}" : ",");
      if (unwritten_.size() >= kPieceBytes) RETURN_IF_ERROR(write_(std::exchange(unwritten_, {})));
    }
  }
  return absl::OkStatus();
}

absl::Status GeoJsonWriter::Finish() { return write_(unwritten_ + "\n]}\n"); }

}  // namespace furrow::logs
