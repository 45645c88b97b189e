furrow_library(service
  SUBFOLDERS fleet gate inference messages models owners predict telemetry training transfer
  PUBLIC furrow::access furrow::admission furrow::decisions furrow::fleets furrow::jobs furrow::logging
         furrow::telemetry furrow::upkeep
  PRIVATE absl::flat_hash_map absl::time furrow::log_files spdlog::spdlog)
target_compile_definitions(furrow_service PRIVATE FURROW_VERSION="${PROJECT_VERSION}")

# A .proto file that holds only a service is found by name at run time, and the linker would drop it.
target_link_libraries(furrow_service INTERFACE $<TARGET_OBJECTS:furrow_api_proto>)
