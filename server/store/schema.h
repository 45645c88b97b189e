#pragma once

#include "server/store/sql/database.h"

namespace furrow {

// A released migration never changes; a new one follows it.
const sql::Migrations& StoreMigrations();

}  // namespace furrow
