furrow_library(test_telemetry PUBLIC furrow::test_machine furrow::test_support furrow::api_stubs furrow::telemetry)
