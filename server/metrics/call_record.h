#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "server/registry/version.h"

namespace furrow {

// A measured value, and what the model expected without knowing it.
struct Truth {
  std::string_view target;  // a name from the vocabulary: fuel_l, or a soil temperature
  double measured;
  Estimate expected;
  // Of a soil temperature: the site's row, and the reading's line among the days of all sites.
  size_t row = 0;
  size_t day = 0;
};

// What a model answered.
struct AnswerCounts {
  size_t rows = 0;
  size_t rows_outside_training = 0;
  std::map<std::string, size_t> warnings;    // by code
  std::map<std::string, size_t> row_errors;  // by code; only with allow_partial
  std::vector<Truth> truths;
};

// What one finished call did.
struct CallRecord : AnswerCounts {
  VersionPtr model;  // null if the call resolved none
};

}  // namespace furrow
