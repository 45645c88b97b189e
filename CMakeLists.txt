cmake_minimum_required(VERSION 3.25)
project(furrow VERSION 0.6.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
# Designated initializers leave fields at their defaults on purpose, and GCC takes a source that
# furrow_unify includes for a header.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# There GCC would fuse products with sums wherever it liked, and so round otherwise than on x86-64.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  add_compile_options(-ffp-contract=off)
endif()

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

if(FURROW_TSAN)
  # Protobuf's headers would give maps a member that Debian's library lacks. libstdc++ should know.
  add_compile_options(-U__SANITIZE_THREAD__ -D_GLIBCXX_TSAN=1 -DFURROW_TSAN)
  link_libraries($<TARGET_OBJECTS:grpc_order>)
endif()

add_subdirectory(proto)
add_subdirectory(engine)
add_subdirectory(server)
add_subdirectory(clients/web)
add_subdirectory(clients/cli)
include(cmake/package.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
