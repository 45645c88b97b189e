#pragma once

#include <set>
#include <string>
#include <vector>

#include "server/service/methods.h"

namespace furrow {

// Server reflection, v1 and v1alpha, as methods for the gate; gRPC's own would go around it, with
// no token and no limit. `services` must outlive them. They also list the health service.
std::vector<Method> ReflectionMethods(const std::set<std::string>& services);

}  // namespace furrow
