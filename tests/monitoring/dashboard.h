#pragma once

#include <vector>

#include "text.h"

namespace furrow {

Json Dashboard();

struct DashboardQuery {
  std::string place;
  std::string query;
  // Those that its legend or its variable reads.
  std::set<std::string> labels;
};

// Of every panel and variable, with the variables filled in as when the dashboard opens.
std::vector<DashboardQuery> DashboardQueries();

}  // namespace furrow
