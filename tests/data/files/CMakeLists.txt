pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)

furrow_test(data/files furrow::files PkgConfig::ZIP)
