# Always compiled, so that it is linted and cannot rot.
add_library(grpc_order OBJECT grpc_order.cc)
set_target_properties(grpc_order PROPERTIES LINK_LIBRARIES "")
