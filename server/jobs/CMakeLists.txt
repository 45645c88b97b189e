furrow_library(jobs
  PUBLIC furrow::datasets furrow::metrics furrow::api_proto furrow::server_proto
  PRIVATE furrow::builtin furrow::threads spdlog::spdlog)
