furrow_library(files PUBLIC furrow::data PRIVATE PkgConfig::RE2)
