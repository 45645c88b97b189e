#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/data/files/read.h"
#include "engine/data/problem.h"
#include "engine/data/rows.h"
#include "engine/model/question.h"
#include "engine/tasks/results.h"
#include "furrow/v1/model_service.pb.h"
#include "server/service/messages/row_places.h"

namespace furrow {

// Rows of files, as the rows of a request to one model.
struct FileRows {
  Rows rows{0};
  RowPlaces places;
  // From reading. A warning that has no row belongs on every row's answer.
  std::vector<Problem> warnings;
  std::vector<Problem> errors;

  // Puts those on the rows' answers. An error takes the place of its row's.
  void AddProblemsTo(Results& results) const;
};

// Reads files for one question to one model, which must outlive it.
class FileReading {
 public:
  FileReading(const Question& question, const v1::Model& model, ReadOptions options);
  FileReading(const FileReading&) = delete;
  FileReading& operator=(const FileReading&) = delete;

  absl::StatusOr<FileRows> Read(std::span<const NamedBytes> files);

  // Gives `visit` a few thousand rows at a time.
  absl::Status Stream(std::span<const FileStream> files,
                      const std::function<absl::Status(FileRows)>& visit);

  // What its columns can give.
  const std::vector<std::string>& inputs() const { return *options_.model_inputs; }

  // These hold what was learned, even if the reading failed.
  const ReadingAccount& account() const { return account_; }
  // Names the columns that were left and look like nothing known; empty if there are none.
  std::string UnusedColumns() const;

 private:
  void Prepare(Table& table);
  absl::StatusOr<FileRows> RowsOf(const FileTable& read,
                                  std::span<const std::vector<size_t>> lines) const;

  Question question_;
  std::deque<Quantity> trained_;
  std::vector<const Quantity*> vocabulary_;
  ReadOptions options_;
  ReadingAccount account_;
  std::vector<std::string> file_names_;
  std::vector<Problem> warnings_;
  size_t rows_numbered_ = 0;
};

}  // namespace furrow
