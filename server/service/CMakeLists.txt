furrow_library(service PUBLIC furrow::metrics furrow::api_proto PRIVATE spdlog::spdlog)
