furrow_library(access PUBLIC furrow::registry PRIVATE furrow::files OpenSSL::SSL spdlog::spdlog)
