furrow_test(inference furrow::test_models furrow::builtin furrow::replica furrow::api_stubs
            furrow::test_telemetry hwy::hwy)

add_test(NAME inference.clients WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
         COMMAND "${PROJECT_SOURCE_DIR}/tests/python/tools.sh" pytest -q -p no:cacheprovider tests/inference)
set_tests_properties(inference.clients PROPERTIES LABELS inference TIMEOUT 1200 SKIP_RETURN_CODE 77
                     ENVIRONMENT "FURROW_PROGRAM=$<TARGET_FILE:furrow>")
