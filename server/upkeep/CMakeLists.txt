furrow_library(upkeep PUBLIC furrow::api_proto furrow::store PRIVATE furrow::threads)
