#pragma once

#include <google/protobuf/message.h>

#include <string_view>

#include "server/registry/registry.h"

namespace furrow {

// Turns each bare name of a model, dataset or fleet in a request into OWNER.NAME, so that handlers
// see only full names. It knows them by their fields' names, in the request itself and in its
// header, opening or spec. Whatever is no valid name stays as it is, for the handler to refuse.
void QualifyNames(const Registry& registry, std::string_view owner,
                  google::protobuf::Message& request);

}  // namespace furrow
