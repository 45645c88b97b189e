furrow_library(datasets PUBLIC absl::flat_hash_map absl::flat_hash_set furrow::store furrow::files furrow::tasks PRIVATE furrow::server_proto)
