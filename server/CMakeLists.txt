add_subdirectory(registry)
add_subdirectory(metrics)
add_subdirectory(service)
add_subdirectory(grpc)
