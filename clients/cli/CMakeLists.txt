furrow_library(cli PUBLIC furrow::grpc furrow::files furrow::api_stubs PRIVATE furrow::builtin furrow::log_files furrow::threads spdlog::spdlog)

add_executable(furrow main/main.cc)
target_compile_definitions(furrow PRIVATE FURROW_VERSION="${PROJECT_VERSION}")
target_link_libraries(furrow PRIVATE furrow::cli CLI11::CLI11)
