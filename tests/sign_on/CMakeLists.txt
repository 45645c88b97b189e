furrow_test(sign_on furrow::test_traffic furrow::builtin furrow::replica)

# A running service and tokens that PyJWT signs on the spot.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME "sign_on.${name}"
           COMMAND "${PROJECT_SOURCE_DIR}/tests/python/tools.sh" pytest -q -p no:cacheprovider "${script}")
  set_tests_properties("sign_on.${name}" PROPERTIES LABELS sign_on TIMEOUT 1200 SKIP_RETURN_CODE 77
                       ENVIRONMENT "FURROW_PROGRAM=$<TARGET_FILE:furrow>")
endforeach()

# Built with the tests, so that it cannot rot, but run only by `./dev measure-tokens`.
add_executable(tokens_bench ../bench/tokens_bench.cc)
set_target_properties(tokens_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(tokens_bench PRIVATE furrow::test_telemetry furrow::builtin furrow::replica)
