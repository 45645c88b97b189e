find_package(GTest CONFIG REQUIRED)
find_package(CURL REQUIRED)
include(GoogleTest)

add_subdirectory(support)
add_subdirectory(support/models)
add_subdirectory(support/stores)

furrow_test(data)
add_subdirectory(data/files)
furrow_test(physics furrow::physics furrow::stats)
furrow_test(stats furrow::stats)
furrow_test(learn furrow::learn Eigen3::Eigen)
furrow_test(tasks furrow::test_models)
furrow_test(model furrow::test_models furrow::builtin)
furrow_test(store furrow::test_stores furrow::datasets SQLite::SQLite3)
furrow_test(server furrow::test_models furrow::test_stores furrow::builtin furrow::grpc furrow::api_stubs
            furrow::health_stubs)
furrow_test(cli furrow::cli furrow::test_stores CURL::libcurl)
target_compile_definitions(cli_test PRIVATE FURROW_PROGRAM="$<TARGET_FILE:furrow>")
add_dependencies(cli_test furrow)
furrow_test(reference furrow::test_models furrow::cli)
# These walk millions of rows themselves.
target_compile_options(reference_test PRIVATE -O1)
