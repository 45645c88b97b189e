#pragma once

#include <prometheus/metric_family.h>

#include <vector>

namespace furrow {

// The process_* metrics that Prometheus's client libraries agree on, as they are now.
std::vector<prometheus::MetricFamily> ProcessMetrics();

}  // namespace furrow
