# The vector kernels and their tests, without the rest of the engine. run.sh cross-builds this.
cmake_minimum_required(VERSION 3.25)
project(furrow_kernels LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
get_filename_component(root "${PROJECT_SOURCE_DIR}/../.." ABSOLUTE)
find_package(hwy CONFIG REQUIRED)

set(googletest /usr/src/googletest)
add_library(gmock_main STATIC "${googletest}/googletest/src/gtest-all.cc"
            "${googletest}/googlemock/src/gmock-all.cc" "${googletest}/googlemock/src/gmock_main.cc")
target_include_directories(gmock_main SYSTEM
  PUBLIC "${googletest}/googletest/include" "${googletest}/googlemock/include"
  PRIVATE "${googletest}/googletest" "${googletest}/googlemock")

include("${root}/engine/learn/simd/sources.cmake")
# The others only lay models out for the kernels, and need the stored models' messages.
foreach(source IN LISTS simd_sources)
  file(STRINGS "${source}" vector_code REGEX "hwy/foreach_target.h")
  if(NOT vector_code)
    list(REMOVE_ITEM simd_sources "${source}")
  endif()
endforeach()
add_library(kernels STATIC ${simd_sources} "${root}/engine/learn/kernel/blocked_cholesky.cc"
            "${root}/engine/learn/kernel/kernel_columns.cc")
target_include_directories(kernels PUBLIC "${root}")
target_include_directories(kernels SYSTEM PUBLIC /usr/include/eigen3)
target_compile_options(kernels PRIVATE -O2 -DNDEBUG -ffp-contract=off
                       -Wall -Wextra -Wno-missing-field-initializers -Werror)
target_link_libraries(kernels PUBLIC hwy::hwy)

file(GLOB tests CONFIGURE_DEPENDS "${root}/tests/learn/*_kernels_test.cc")
add_executable(kernels_test ${tests})
target_link_libraries(kernels_test PRIVATE kernels gmock_main)
