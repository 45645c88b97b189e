furrow_test(sign_on furrow::test_traffic furrow::builtin furrow::replica)

# A running service and tokens that PyJWT signs on the spot.
furrow_python_tests(sign_on)

# Built with the tests, so that it cannot rot, but run only by `./dev measure-tokens`.
add_executable(tokens_bench ../bench/tokens_bench.cc)
set_target_properties(tokens_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(tokens_bench PRIVATE furrow::test_telemetry furrow::builtin furrow::replica)
