furrow_library(metrics PUBLIC furrow::registry PRIVATE furrow::threads prometheus-cpp::core civetweb::civetweb)
target_compile_definitions(furrow_metrics PRIVATE FURROW_VERSION="${PROJECT_VERSION}")
