pkg_check_modules(GEOGRAPHIC REQUIRED IMPORTED_TARGET geographiclib)

furrow_library(test_machine PUBLIC furrow::logs furrow::stats PRIVATE PkgConfig::GEOGRAPHIC)
