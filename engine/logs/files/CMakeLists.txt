pkg_check_modules(PUGIXML REQUIRED IMPORTED_TARGET pugixml)
pkg_check_modules(SIMDJSON REQUIRED IMPORTED_TARGET simdjson)

furrow_library(log_files SUBFOLDERS isoxml tables
               PUBLIC furrow::files furrow::logs
               PRIVATE absl::time PkgConfig::PUGIXML PkgConfig::SIMDJSON)
