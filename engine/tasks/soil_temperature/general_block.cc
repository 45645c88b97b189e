#include "engine/tasks/soil_temperature/general_block.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace furrow {
namespace {

// Adds the sum of some stages, which have an output for each of `depths`.
void AddAtDepths(std::initializer_list<const Stage*> stages, const ColumnNetwork& form, size_t days,
                 std::span<const BlockColumn> features, std::span<const size_t> depths,
                 ByDepth<BlockColumn>& soil_c) {
  ByDepth<BlockColumn*> outputs{};
  for (size_t i = 0; i < depths.size(); ++i) outputs[i] = &soil_c[depths[i]];
  AddStagesToColumns(stages, form, days, features, std::span(outputs).first(depths.size()));
}

// The same for one stage whose features come as rows.
template <size_t kFeatures>
void AddAtDepths(const Stage& stage, size_t days, const std::array<double, kFeatures>* rows,
                 std::span<const size_t> depths, ByDepth<BlockColumn>& soil_c) {
  static_assert(sizeof *rows == kFeatures * sizeof(double));
  std::array<double, GeneralBlock::kMostDays * kDepthCount> answers;
  stage.PredictRows(days, {reinterpret_cast<const double*>(rows), days * kFeatures},
                    std::span(answers).first(days * depths.size()));
  for (size_t i = 0; i < depths.size(); ++i) {
    for (size_t day = 0; day < days; ++day)
      soil_c[depths[i]][day] += answers[day * depths.size() + i];
  }
}

// Of each number of days up to the longest history that has stages.
std::span<const double> LogsOfAges() {
  static const auto logs = [] {
    std::array<double, kStageHistories.back() + 1> all{};
    for (size_t age = 1; age < all.size(); ++age) all[age] = std::log(age);
    return all;
  }();
  return logs;
}

}  // namespace

void GeneralBlock::Begin(int age) {
  const std::vector<GeneralStages>& general = stages_.general;
  const auto longer = std::ranges::lower_bound(general, age, {}, &GeneralStages::days);
  const bool first = longer == general.begin();
  const bool past_all = longer == general.end();
  after_age_ = first ? 0 : std::prev(longer)->days;
  until_age_ = past_all ? std::numeric_limits<int>::max() : longer->days;
  shorter_ = first || past_all ? nullptr : &*std::prev(longer);
  longer_ = past_all ? &general.back() : &*longer;
}

void GeneralBlock::Add(const WeatherMemory& memory) {
  if (size_ == 0) Begin(memory.age());
  memory.DescribeInColumns(size_, features_, general_c_);
  if (stages_.site.detail != nullptr) {
    WeatherMemory::Features features{};
    for (size_t i = 0; i < features.size(); ++i) features[i] = features_[i][size_];
    site_features_[size_] = memory.DescribeForSite(features, stages_.site.reads_skew);
  }
  exposures_[size_] = memory.Expose();
  ages_[size_] = memory.age();
  days_of_year_[size_] = memory.day_of_year();
  ++size_;
}

void GeneralBlock::Finish() {
  if (size_ == 0) return;
  for (size_t depth = 0; depth < kDepthCount; ++depth) {
    if (std::ranges::count(stages_.depths, depth) == 0)
      std::fill_n(general_c_[depth].begin(), size_, kAbsent);
  }
  if (shorter_ == nullptr) {
    AddGeneral(*longer_, general_c_);
  } else {
    Blend();
  }
  if (stages_.on_bare) AddBareSoil();
  if (std::ranges::count(stages_.site.trends, nullptr) < std::ssize(stages_.site.trends)) {
    AddSiteTrends();
    if (stages_.site.detail != nullptr) AddSiteDetail();
  }
  size_ = 0;
}

void GeneralBlock::AddGeneral(const GeneralStages& general, ByDepth<BlockColumn>& soil_c) const {
  AddAtDepths({general.trend, general.detail}, general.form, size_, features_, stages_.depths,
              soil_c);
}

void GeneralBlock::Blend() {
  ByDepth<BlockColumn> shorter_c = general_c_;
  AddGeneral(*longer_, general_c_);
  AddGeneral(*shorter_, shorter_c);
  // One less HistoryShare.
  BlockColumn shares;
  const std::span<const double> logs = LogsOfAges();
  const double longest = logs[longer_->days];
  const double scale = 1 / (longest - logs[shorter_->days]);
  for (size_t day = 0; day < size_; ++day) shares[day] = (longest - logs[ages_[day]]) * scale;
  for (const size_t depth : stages_.depths) {
    BlockColumn& blend_c = general_c_[depth];
    for (size_t day = 0; day < size_; ++day)
      blend_c[day] += shares[day] * (shorter_c[depth][day] - blend_c[day]);
  }
}

void GeneralBlock::AddBareSoil() {
  const BareStages& bare = stages_.bare;
  const BlockColumn& grass_c = general_c_[stages_.SeedDepth()];
  std::array<BlockColumn, std::tuple_size_v<BareStages::Features>> features;
  for (size_t day = 0; day < size_; ++day) {
    const BareStages::Features values = BareStages::Describe(exposures_[day], grass_c[day]);
#pragma GCC unroll 8
    for (size_t i = 0; i < values.size(); ++i) features[i][day] = values[i];
  }
  AddAtDepths({bare.measured}, bare.measured_form, size_, features, bare.measured_depths,
              general_c_);
  if (bare.carried == nullptr) return;
  AddAtDepths({bare.carried}, bare.carried_form, size_, features_, bare.carried_depths, general_c_);
}

void GeneralBlock::AddSiteTrends() {
  std::array<SiteStages::TrendFeatures, kMostDays> features{};
  for (size_t day = 0; day < size_; ++day)
    features[day] = SiteStages::Describe(days_of_year_[day], GeneralC(day));
  for (const size_t depth : stages_.depths) {
    if (stages_.site.trends[depth] != nullptr)
      AddAtDepths(*stages_.site.trends[depth], size_, features.data(), {&depth, 1}, general_c_);
  }
}

void GeneralBlock::AddSiteDetail() {
  AddAtDepths(*stages_.site.detail, size_, site_features_.data(), stages_.site.detail_depths,
              general_c_);
}

}  // namespace furrow
