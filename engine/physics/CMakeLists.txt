furrow_library(physics PUBLIC furrow::data PRIVATE Boost::headers PkgConfig::RE2)
