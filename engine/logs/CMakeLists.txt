pkg_check_modules(GEOGRAPHIC REQUIRED IMPORTED_TARGET geographiclib)

furrow_library(logs PUBLIC furrow::data PRIVATE furrow::physics absl::time PkgConfig::GEOGRAPHIC protobuf::libprotobuf ZLIB::ZLIB)
