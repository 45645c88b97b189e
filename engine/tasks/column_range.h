#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/data/table.h"

namespace furrow {

namespace artifact {
class ColumnRange;
}

// The values that a column took in training.
struct ColumnRange {
  std::string name;
  double min = kAbsent;
  double max = kAbsent;
  std::vector<std::string> categories;  // sorted; empty for a number
  bool sometimes_missing = false;

  static ColumnRange Of(const Column& column);
  static ColumnRange Of(std::string_view name, std::span<const double> values);
  static ColumnRange Load(const artifact::ColumnRange& stored);
  void Store(artifact::ColumnRange* stored) const;

  // What either took. `other` may be null.
  ColumnRange JoinedWith(const ColumnRange* other) const;

  bool empty() const { return !IsPresent(min) && categories.empty(); }
  bool Knows(std::string_view category) const;

  // One feature for each category, named "NAME=CATEGORY": 1 for the given one, else 0.
  void AppendOneHotNames(std::vector<std::string>& names) const;
  void AppendOneHot(std::string_view category, std::vector<double>& features) const;
};

}  // namespace furrow
