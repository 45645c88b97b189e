furrow_library(registry PUBLIC furrow::model PRIVATE furrow::builtin spdlog::spdlog)
