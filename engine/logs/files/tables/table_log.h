#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/logs/files/intake.h"
#include "engine/logs/files/tables/sources.h"
#include "engine/logs/files/tables/times.h"
#include "engine/logs/files/tables/values.h"

namespace furrow::logs {

// Turns one file's rows into samples, a batch at a time, and sorts them into jobs by their ids. A
// row without an id has that of the row before; the first rows have the first that is given. In a
// fleet only the machine counts, and a row without one has none unless a table names just one.
class TableLog {
 public:
  TableLog(const std::string& path, Intake& intake);

  // Before the first rows, if they are a fleet's messages. `sender` may be null.
  void ExpectMessages(const Sender* sender) {
    messages_ = true;
    finder_.ExpectMessages(sender);
  }

  absl::Status Add(const files::Sheet& sheet);
  void CountCutRecord() { ++cut_records_; }

  void ReportColumns() const { finder_.Report(); }

  // For an intake that spills.
  size_t held_samples() const { return held_samples_; }
  absl::Status HandOverEarly();

  // Hands the jobs to the intake.
  void Finish();

 private:
  struct Row {
    Sample sample{.time_ms = kNoTime};
    uint8_t values = 0;
    uint8_t reserved = 0;  // values that stand for none
    bool no_fix = false;
    uint32_t facts = 0;  // among the batch's
  };

  struct Batch {
    std::vector<Row> rows;
    std::vector<JobFacts> facts;  // one for each stretch of rows that give the same
  };

  absl::StatusOr<Batch> ReadRows(const Sources& sources, size_t count);
  absl::Status ReadTimes(const Sources& sources, const Values& values, std::vector<Row>& rows);
  void ReadSignal(Field signal, const Source& source, std::span<const double> values,
                  std::vector<Row>& rows);
  static void ReadFacts(const Sources& sources, const Values& values, Batch& batch);
  void Qualify(const files::Sheet& sheet, Batch& batch);
  void Forget(Field signal);
  absl::Status TurnTo(const JobFacts& facts);
  // `facts` is null if they are those of the row before.
  absl::Status AddRow(const Row& row, const JobFacts* facts);
  void DropEmptyPieces();
  void NameTheOnlyMachine();
  void HandOver();

  std::string path_;
  Intake& intake_;
  SourceFinder finder_;
  TimeReader times_;
  CoordinateReader coordinates_;
  RowQualifier qualifier_;
  files::MarksSeen marks_;
  std::vector<Piece> pieces_;  // with one run each
  std::map<std::pair<std::string, std::string>, size_t> by_ids_;
  size_t current_ = 0;
  size_t rows_in_turn_ = 0;  // that it has had in a row
  bool messages_ = false;
  bool handed_over_ = false;
  size_t held_samples_ = 0;
  size_t rows_ = 0;
  int64_t untimed_rows_ = 0;
  int64_t cut_records_ = 0;
};

}  // namespace furrow::logs
