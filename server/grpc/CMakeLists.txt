furrow_library(grpc
  PUBLIC furrow::service gRPC::grpc++
  PRIVATE furrow::threads furrow::health_stubs gRPC::grpc++_reflection spdlog::spdlog)
