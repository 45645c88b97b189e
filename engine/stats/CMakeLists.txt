furrow_library(stats PUBLIC furrow::data)
