# Every dependency is a Debian 12 package; `dev` lists and installs them.
find_package(PkgConfig REQUIRED)
find_package(Protobuf MODULE REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(Eigen3 3.4 CONFIG REQUIRED)
find_package(Boost REQUIRED)
find_package(ZLIB REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
# XGBoost's own CMake config names files that its package does not ship.
pkg_check_modules(XGBOOST REQUIRED IMPORTED_TARGET xgboost)
