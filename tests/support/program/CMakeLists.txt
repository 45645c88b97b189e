furrow_library(test_program PUBLIC furrow::test_stores furrow::cli PRIVATE CURL::libcurl OpenSSL::Crypto)
target_compile_options(furrow_test_program PRIVATE -O0)
target_compile_definitions(furrow_test_program PRIVATE FURROW_PROGRAM="$<TARGET_FILE:furrow>")
add_dependencies(furrow_test_program furrow)
