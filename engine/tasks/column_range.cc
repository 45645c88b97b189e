#include "engine/tasks/column_range.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "furrow/artifact/artifact.pb.h"

namespace furrow {

ColumnRange ColumnRange::Of(std::string_view name, std::span<const double> values) {
  ColumnRange range{.name = std::string(name)};
  for (const double value : values) {
    range.min = std::fmin(range.min, value);
    range.max = std::fmax(range.max, value);
    range.sometimes_missing |= !IsPresent(value);
  }
  return range;
}

ColumnRange ColumnRange::Of(const Column& column) {
  if (const auto* numbers = std::get_if<std::vector<double>>(&column.cells)) {
    return Of(column.name, *numbers);
  }
  const auto& texts = std::get<std::vector<std::string>>(column.cells);
  std::set<std::string_view> seen(texts.begin(), texts.end());
  const bool missing = seen.erase("") > 0;
  return {
      .name = column.name, .categories = {seen.begin(), seen.end()}, .sometimes_missing = missing};
}

ColumnRange ColumnRange::Load(const artifact::ColumnRange& stored) {
  return {stored.name(),
          stored.has_min() ? stored.min() : kAbsent,
          stored.has_max() ? stored.max() : kAbsent,
          {stored.categories().begin(), stored.categories().end()},
          stored.sometimes_missing()};
}

void ColumnRange::Store(artifact::ColumnRange* stored) const {
  stored->set_name(name);
  if (IsPresent(min)) stored->set_min(min);
  if (IsPresent(max)) stored->set_max(max);
  stored->mutable_categories()->Assign(categories.begin(), categories.end());
  stored->set_sometimes_missing(sometimes_missing);
}

ColumnRange ColumnRange::JoinedWith(const ColumnRange* other) const {
  if (other == nullptr) return *this;
  std::set<std::string> both(categories.begin(), categories.end());
  both.insert(other->categories.begin(), other->categories.end());
  return {name,
          std::fmin(min, other->min),
          std::fmax(max, other->max),
          {both.begin(), both.end()},
          sometimes_missing || other->sometimes_missing};
}

bool ColumnRange::Knows(std::string_view category) const {
  return std::ranges::find(categories, category) != categories.end();
}

void ColumnRange::AppendOneHotNames(std::vector<std::string>& names) const {
  for (const std::string& category : categories) names.push_back(name + "=" + category);
}

void ColumnRange::AppendOneHot(std::string_view category, std::vector<double>& features) const {
  for (const std::string& known : categories) features.push_back(known == category ? 1 : 0);
}

}  // namespace furrow
