furrow_library(telemetry PUBLIC furrow::api_proto furrow::datasets furrow::logs furrow::rollouts PRIVATE absl::time furrow::physics furrow::stats)
