#pragma once

#include <map>
#include <ostream>
#include <set>
#include <vector>

#include "engine/data/files/text/csv_line.h"
#include "engine/model/question.h"
#include "engine/tasks/results.h"
#include "furrow/v1/model_service.pb.h"
#include "server/service/messages/row_places.h"

namespace furrow {

// The replies to one `furrow predict`, or a part of them, as tables.
struct Answers {
  Answers(const Question& question, const v1::Model& model, std::vector<std::string> row_ids,
          Results row_results, size_t rows_before);

  // From metric, which they are at first.
  void Restate(UnitSystem system);

  Results results;
  std::vector<std::string> ids;
  UnitSystem units = UnitSystem::kMetric;
  bool decision = false;
  // The result columns, in order. The estimates among them are those in `estimates`.
  std::vector<std::string> columns;
  std::vector<std::string> day_columns;
  std::vector<std::string> estimates;
};

// Far finer than any interval here, and coarse enough to hide rounding noise.
inline constexpr CsvWriter::Digits kAnswerDigits = CsvWriter::Digits::kEight;

// A line for each row, or for each day of each site. Every column is there, used or not.
void WriteAnswersAsCsv(const Answers& answers, bool with_header, CsvWriter& csv);

// For a terminal. Columns that no row has are left out.
void WriteAnswersAsTable(const Answers& answers, std::ostream& out);

// Counts the errors, warnings and assumed defaults, to tell each kind once on standard error.
class ProblemTally {
 public:
  explicit ProblemTally(UnitSystem units) : units_(units) {}

  void Add(const Answers& answers, const RowPlaces& places);

  size_t errors() const { return errors_; }
  absl::Status FirstError() const;

  // A table has no column for warnings, so those about the input's columns go below it.
  void WriteUnusedColumns(std::ostream& out);

  void Tell() const;

 private:
  struct Kind {
    std::string first;
    size_t rows = 0;
  };

  using Names = std::pair<std::string_view, std::string_view>;

  struct ByNames {
    using is_transparent = void;
    bool operator()(const Names& a, const Names& b) const { return a < b; }
  };

  void AddAssumed(const Table& assumed);

  UnitSystem units_;
  size_t rows_ = 0;
  size_t errors_ = 0;
  std::vector<std::string> first_errors_;
  std::map<std::pair<std::string, std::string>, Kind, ByNames> warnings_;  // by code and field
  std::vector<std::pair<std::string, std::set<std::string>>> assumed_;
};

}  // namespace furrow
