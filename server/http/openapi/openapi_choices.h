#pragma once

#include "server/http/openapi/openapi_schemas.h"

namespace furrow {

// What a field's schema says of its values: `enum` if it can have no others, `x-extensible-enum` if
// these are only the usual ones, and otherwise nothing. A generated client refuses whatever is
// outside an `enum`, in a reply too.
Json ChoicesOf(const google::protobuf::FieldDescriptor& field);

// Those of gRPC, without "OK".
Json ErrorStatusNames();

}  // namespace furrow
