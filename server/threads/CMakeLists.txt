furrow_library(threads PRIVATE absl::strings)
