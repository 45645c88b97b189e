find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(SIMDJSON REQUIRED IMPORTED_TARGET simdjson)

furrow_library(http
  SUBFOLDERS json openapi port routes
  PUBLIC furrow::service
  PRIVATE absl::flat_hash_map absl::time PkgConfig::ISAL Boost::boost furrow::physics nlohmann_json::nlohmann_json OpenSSL::SSL PkgConfig::RE2
          PkgConfig::SIMDJSON spdlog::spdlog)

# The compiled messages lack their comments, which the OpenAPI document needs.
file(GLOB protos CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/proto/furrow/v1/*.proto")
set(descriptors "${CMAKE_CURRENT_BINARY_DIR}/api.binpb")
add_custom_command(OUTPUT "${descriptors}" DEPENDS ${protos}
                   COMMAND protobuf::protoc "-I${PROJECT_SOURCE_DIR}/proto" --include_imports
                           --include_source_info "--descriptor_set_out=${descriptors}" ${protos})
furrow_embed(furrow_http ApiDescriptors "api=${descriptors}")
furrow_embed(furrow_http ApiExamples "examples=${CMAKE_CURRENT_SOURCE_DIR}/openapi/examples.json")
target_compile_definitions(furrow_http PRIVATE FURROW_VERSION="${PROJECT_VERSION}")
