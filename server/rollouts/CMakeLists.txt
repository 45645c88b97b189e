furrow_library(rollouts PUBLIC furrow::api_proto furrow::metrics furrow::server_proto
               PRIVATE furrow::stats furrow::threads spdlog::spdlog)
