#pragma once

#include <span>

#include "engine/tasks/soil_temperature/stages.h"

namespace furrow {

// Gathers days that the same stages answer, since a stage is several times faster on many rows.
// A day's estimates do not depend on the others in its block.
class GeneralBlock {
 public:
  static constexpr size_t kMostDays = kBlockColumnRows;

  // `stages` must outlive this object.
  explicit GeneralBlock(const SoilStages& stages) : stages_(stages) {}

  size_t size() const { return size_; }

  // Whether this day may join those that it has. An empty block takes any whose memory is not
  // empty.
  bool Takes(const WeatherMemory& memory) const {
    return size_ == 0 ||
           (size_ < kMostDays && memory.age() > after_age_ && memory.age() <= until_age_);
  }

  void Add(const WeatherMemory& memory);

  // Works out what SoilStages::General describes for each day, and empties the block.
  void Finish();

  // For a day of the block that was just finished, until the next Add.
  ByDepth<double> GeneralC(size_t day) const {
    return {general_c_[0][day], general_c_[1][day], general_c_[2][day], general_c_[3][day],
            general_c_[4][day]};
  }

 private:
  void Begin(int age);
  void AddGeneral(const GeneralStages& general, ByDepth<BlockColumn>& soil_c) const;
  void Blend();
  void AddBareSoil();
  void AddSiteTrends();
  void AddSiteDetail();

  const SoilStages& stages_;
  size_t size_ = 0;
  // The ages that `longer_` answers, blended with `shorter_` if there is one.
  int after_age_ = 0;
  int until_age_ = 0;
  const GeneralStages* shorter_ = nullptr;
  const GeneralStages* longer_ = nullptr;

  std::array<BlockColumn, WeatherMemory::kFeatureCount> features_;
  ByDepth<BlockColumn> general_c_;  // the baseline, until the block is finished
  std::array<WeatherMemory::SiteFeatures, kMostDays> site_features_;
  std::array<WeatherMemory::Exposure, kMostDays> exposures_;
  std::array<int, kMostDays> ages_;
  std::array<int, kMostDays> days_of_year_;
};

}  // namespace furrow
