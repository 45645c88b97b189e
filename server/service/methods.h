#pragma once

#include <vector>

#include "server/service/gate.h"

namespace furrow {

// Every RPC of furrow.v1. `registry` must outlive them.
std::vector<Method> AllMethods(const Registry& registry);

}  // namespace furrow
