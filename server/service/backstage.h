#pragma once

#include "server/registry/registry.h"
#include "server/service/transfer.h"

namespace furrow {

// What the handlers work with. The store and the registry must outlive it.
struct Backstage {
  Store& store;
  Registry& registry;
  Uploads uploads;
};

}  // namespace furrow
