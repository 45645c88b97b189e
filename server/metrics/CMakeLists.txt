furrow_library(metrics PUBLIC furrow::registry PRIVATE prometheus-cpp::core prometheus-cpp::pull)
