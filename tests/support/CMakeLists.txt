furrow_library(test_support PUBLIC furrow::data GTest::gmock)
target_compile_definitions(furrow_test_support PRIVATE FURROW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
