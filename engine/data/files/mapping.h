#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/files/header.h"
#include "engine/data/files/read.h"
#include "engine/data/files/sheet.h"
#include "engine/data/units.h"

namespace furrow::files {

// A column of the result, and where in a sheet it comes from.
struct Binding {
  size_t column = 0;
  std::string name;
  const Quantity* quantity = nullptr;  // null outside the vocabulary
  const Unit* unit = nullptr;          // what the cells are in; null if nothing converts
  bool unit_given = false;             // by --map
};

// One --set.
struct Setting {
  Binding binding;
  std::string value;
};

// Decides what each file's columns are called, from the vocabulary, --map and --set.
class Mapping {
 public:
  // One --map.
  struct Rule {
    std::string header;
    Binding target;
    bool used = false;
  };

  static absl::StatusOr<Mapping> Parse(const ReadOptions& options);

  const KnownNames& known() const { return known_; }
  const std::vector<Rule>& rules() const { return rules_; }
  const std::vector<Setting>& settings() const { return settings_; }
  bool IsSet(std::string_view name) const;

  // The columns to read, in the sheet's order. Those that --set overrides are left out.
  absl::StatusOr<std::vector<Binding>> Bind(const Sheet& sheet);

  // Fails if a --map named a header that no sheet had.
  absl::Status CheckAllUsed() const;

 private:
  explicit Mapping(const ReadOptions& options) : options_(&options) {}

  Binding Named(std::string_view name) const;
  absl::Status AddRule(std::string_view map);
  absl::Status AddSetting(std::string_view set);
  absl::StatusOr<std::vector<Binding>> BindMapped(const Sheet& sheet);
  absl::Status BindOthers(const Sheet& sheet, std::vector<Binding>& bindings) const;

  const ReadOptions* options_;
  KnownNames known_;
  std::vector<Rule> rules_;
  std::vector<Setting> settings_;
  std::set<std::string> headers_seen_;
};

}  // namespace furrow::files
