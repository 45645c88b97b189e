#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/data/files/sheets/sheet.h"
#include "engine/logs/files/flags.h"
#include "engine/logs/files/spellings.h"
#include "engine/logs/files/tables/qualifiers.h"

namespace furrow::logs {

// The filled cells of a batch that give one field: a column's, or in the long form a signal's.
struct Source {
  Meaning meaning;
  files::Sheet cells;          // a view of one column of the batch, under the source's name
  std::vector<uint32_t> rows;  // where in the batch each cell is
  bool replaces = false;       // another that gave the field in earlier batches
};

// By field; a tank level in percent is under kTankLevel.
using Sources = std::array<std::optional<Source>, kFieldCount>;

// Decides which of one file's columns give which field. Only cells show what a column is good for,
// so a later batch may bring a better one.
class SourceFinder {
 public:
  SourceFinder(std::string file, Flags& flags) : file_(std::move(file)), flags_(flags) {}

  // For rows that came, or might have come, one at a time. `sender` may be null.
  void ExpectMessages(const Sender* sender) {
    messages_ = true;
    sender_ = sender;
  }

  absl::StatusOr<Sources> Find(const files::Sheet& sheet);

  bool Found(Field field) const { return chosen_[IndexOf(field)].has_value(); }

  bool TankFromPercent() const {
    const std::optional<Choice>& tank = chosen_[IndexOf(Field::kTankLevel)];
    return tank && tank->meaning.field == Field::kTankPercent;
  }

  // Null unless the file is in one's own form.
  const Sender* sender() const { return sender_; }
  // Of the last batch.
  std::span<const QualifyingColumn> qualifiers() const { return qualifiers_; }

  // The names that were not used, in quotes.
  std::string Unused() const;

  // Says so, and which flags would make a signal of one that lacks only its unit.
  void Explain(files::Notes& notes) const;

  // Tells the flags how each column was understood.
  void Report() const;

 private:
  // A column, or a signal of the long form.
  struct Candidate {
    std::string name;
    size_t column = 0;
    std::vector<uint32_t> rows;
    std::string_view unit;  // as written beside it
  };
  struct Choice {
    std::string name;
    size_t column = 0;
    Meaning meaning;
  };

  absl::StatusOr<const std::vector<Meaning>*> MeaningsFor(const std::string& name);
  std::optional<Qualifier> QualifierFor(const std::string& name) const;
  void NoteFirstValues(const files::Sheet& sheet, const Candidate& candidate);
  void DescribeLeft(ColumnReading& reading) const;
  void AdviseMap(const Meaning& meaning, const files::Sheet& sheet, const Candidate& candidate);
  absl::Status Consider(const files::Sheet& sheet, const Candidate& candidate, Sources& sources);
  absl::StatusOr<std::optional<Meaning>> Settle(Meaning meaning, const files::Sheet& sheet,
                                                const Candidate& candidate);
  absl::Status Choose(const Meaning& meaning, const files::Sheet& sheet, const Candidate& candidate,
                      Sources& sources);
  absl::Status ConsiderSignals(const files::Sheet& sheet, Sources& sources);

  std::string file_;
  Flags& flags_;
  const Sender* sender_ = nullptr;
  bool messages_ = false;
  std::vector<QualifyingColumn> qualifiers_;
  std::map<std::string, std::vector<Meaning>> meanings_;  // of every name seen
  std::vector<ColumnReading> seen_;  // the same names in order, with their first values
  std::set<std::string> unvaried_;   // in some batch
  std::array<std::optional<Choice>, kFieldCount> chosen_;
  std::array<std::string, kFieldCount> advice_;  // for a field that might have been read
};

}  // namespace furrow::logs
