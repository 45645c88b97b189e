furrow_library(test_traffic PUBLIC furrow::test_program furrow::test_telemetry)
target_compile_options(furrow_test_traffic PRIVATE -O0)
