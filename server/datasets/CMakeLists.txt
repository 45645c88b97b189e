furrow_library(datasets PUBLIC furrow::store furrow::files furrow::tasks PRIVATE furrow::server_proto)
