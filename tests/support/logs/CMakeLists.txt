pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)

furrow_library(test_logs PUBLIC furrow::test_support furrow::log_files PRIVATE PkgConfig::ZIP)
target_compile_options(furrow_test_logs PRIVATE -O0)
