pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(MAGIC REQUIRED IMPORTED_TARGET libmagic)
pkg_check_modules(SIMDJSON REQUIRED IMPORTED_TARGET simdjson)
# libzip's own CMake config names programs that its package does not ship.
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)

furrow_library(files
               SUBFOLDERS archives cells columns exports series sheets text xlsx
               PUBLIC furrow::data
               PRIVATE absl::time PkgConfig::EXPAT PkgConfig::MAGIC PkgConfig::RE2 PkgConfig::SIMDJSON
                       PkgConfig::ZIP)
