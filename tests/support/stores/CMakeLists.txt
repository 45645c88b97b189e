find_program(PG_CONFIG pg_config REQUIRED)
execute_process(COMMAND "${PG_CONFIG}" --bindir OUTPUT_VARIABLE postgres_bin
                OUTPUT_STRIP_TRAILING_WHITESPACE)

furrow_library(test_stores PUBLIC furrow::test_support furrow::store)
target_compile_options(furrow_test_stores PRIVATE -O0)
target_compile_definitions(furrow_test_stores PRIVATE FURROW_POSTGRES_BIN="${postgres_bin}")
