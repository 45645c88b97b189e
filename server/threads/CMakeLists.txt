furrow_library(threads)
