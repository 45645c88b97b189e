furrow_library(store PUBLIC furrow::sql PRIVATE OpenSSL::Crypto)
