find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_subdirectory(support)

furrow_test(data)
add_subdirectory(data/files)
