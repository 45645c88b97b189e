#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/files/mapping.h"
#include "engine/data/files/read.h"
#include "engine/data/files/sheet.h"

namespace furrow::files {

// The decimal marks that some cells have shown beyond doubt.
struct MarksSeen {
  bool point = false;
  bool comma = false;

  // Unknown if they have shown neither, or both.
  DecimalMark Only() const;
};

// One column read as numbers. It takes two steps, because the meaning of a cell like 1.234 may
// rest on the file's other columns.
class NumberColumn {
 public:
  // Reads the cells. The sheet and the binding must outlive this object.
  NumberColumn(const Sheet& sheet, const Binding& binding, DecimalMark given);

  // Why the column is not numbers; OK if it is.
  const absl::Status& status() const { return status_; }

  // Whether most of the filled cells are numbers, even if some are not.
  bool mostly_numbers() const { return numbers_ > others_; }
  bool has_only_strays() const {
    return mostly_numbers() && others_ <= std::max<size_t>(2, numbers_ / 5);
  }

  // Adds what this column shows about the file's decimal mark.
  void Testify(MarksSeen& file) const;

  // The values in the quantity's unit, absent where a cell is missing. Fails if a cell's decimal
  // mark stays in doubt. Call it once.
  absl::StatusOr<std::vector<double>> Finish(const MarksSeen& file);

 private:
  // False if the cell is not a number.
  bool Read(size_t row, DecimalMark mark);
  std::optional<double> Converted(double value, std::string_view suffix) const;
  absl::Status NotANumber(size_t row) const;

  const Sheet& sheet_;
  const Binding& binding_;
  const Unit* target_unit_;
  DecimalMark given_;
  std::vector<double> values_;
  std::vector<uint32_t> in_doubt_;  // rows
  MarksSeen marks_;
  size_t numbers_ = 0;
  size_t others_ = 0;
  absl::Status status_;
};

}  // namespace furrow::files
