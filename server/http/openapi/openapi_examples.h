#pragma once

#include "server/http/openapi/openapi_schemas.h"

namespace furrow {

// Adds what examples.json has under the operation's id: `parameters` by name, a `body` by media
// type, and the `reply` and `error`. tests/http/test_openapi.py holds them to the service.
void AddExamples(Json& operation);

}  // namespace furrow
