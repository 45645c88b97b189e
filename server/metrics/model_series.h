#pragma once

#include <functional>
#include <mutex>
#include <shared_mutex>
#include <tuple>

#include "server/metrics/call_record.h"
#include "server/metrics/families.h"

namespace furrow {

// The metrics that are kept by method, model and version. A model has series of its own only if it
// is built in or the operator listed it, and then only for its last few versions. Thread-safe.
class ModelSeries {
 public:
  ModelSeries(Families& families, std::vector<std::string> listed_models);

  void RecordCall(std::string_view method, const CallRecord& call, absl::StatusCode code,
                  double seconds);
  void RecordAnswers(std::string_view method, const Version* model, const AnswerCounts& answers);

 private:
  using Key = std::tuple<std::string, std::string, uint32_t>;  // method, model, version

  // Those that every call touches are looked up once, since Family::Add locks and hashes labels.
  struct Series {
    prometheus::Labels labels;
    prometheus::Counter* calls;
    prometheus::Counter* rows;
    prometheus::Counter* rows_outside;
    prometheus::Histogram* seconds;
    uint64_t order;  // of creation

    std::mutex mutex;
    std::map<const void*, std::function<void()>> removers;  // of each member; guarded by mutex

    template <typename Metric, typename... Buckets>
    Metric& Member(prometheus::Family<Metric>& family, prometheus::Labels more,
                   const Buckets&... buckets);
  };

  Key KeyOf(std::string_view method, const Version* model) const;
  void Add(const Key& key);
  // The lock must be held while the series is written to, since removal leaves pointers dangling.
  Series& Find(const Key& key, std::shared_lock<std::shared_mutex>& lock);
  void Count(const AnswerCounts& answers, Series& series);

  const std::vector<std::string> listed_models_;
  Families::Counters& calls_;
  Families::Counters& errors_;
  Families::Histograms& seconds_;
  Families::Counters& rows_;
  Families::Counters& rows_outside_;
  Families::Counters& row_errors_;
  Families::Counters& warnings_;
  Families::Counters& truths_;
  Families::Counters& covered_;
  Families::Histograms& fuel_errors_;
  Families::Histograms& soil_errors_;

  std::shared_mutex mutex_;
  std::map<Key, Series> series_;  // guarded by mutex_, as is made_
  uint64_t made_ = 0;
};

}  // namespace furrow
