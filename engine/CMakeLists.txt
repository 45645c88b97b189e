add_subdirectory(data)
add_subdirectory(data/files)
