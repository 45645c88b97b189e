furrow_library(stats PUBLIC furrow::data PRIVATE Boost::boost)
