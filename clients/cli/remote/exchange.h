#pragma once

#include <memory>
#include <string>

#include "clients/cli/remote/one_version.h"
#include "clients/cli/reports/answers.h"
#include "server/service/messages/file_rows.h"
#include "server/telemetry/problem_codec.h"

namespace furrow {

// One task's request of any size, the calls that it is split into, and their merged reply.
class Exchange {
 public:
  virtual ~Exchange() = default;

  // To fill from JSON.
  virtual google::protobuf::Message& request() = 0;
  virtual std::string requested_model() const = 0;
  virtual bool allows_partial() const = 0;

  // Or to fill from files. A row that cannot be sent goes into their errors.
  virtual void SetRows(FileRows& read) = 0;

  // Every call is partial, so that a bad row comes back with its number, whichever call held it.
  virtual absl::Status Run(OneVersion& version) = 0;

  virtual google::protobuf::Message& response() = 0;
  virtual absl::StatusOr<Answers> ToAnswers(const v1::Model& model) const = 0;
};

// For the questions whose requests hold rows; null for another.
std::unique_ptr<Exchange> MakeRowExchange(const Question& question);

std::unique_ptr<Exchange> MakeTableExchange();

// For an error whose call began after so many rows of the whole input, or days of its row.
inline void MoveError(size_t rows, size_t days, v1::Problem* error) {
  Problem moved = ReadProblem(*error);
  moved.row = moved.row.value_or(0) + rows;
  if (moved.day) *moved.day += days;
  error->Clear();
  WriteProblem(moved, error);
}

// Adds a reply whose first row is `first` of the whole input.
void AppendTableReply(size_t first, v1::PredictTableResponse& reply,
                      v1::PredictTableResponse& whole);

}  // namespace furrow
