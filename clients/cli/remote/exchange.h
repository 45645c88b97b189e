#pragma once

#include <string>
#include <vector>

#include "clients/cli/remote/one_version.h"
#include "engine/model/question.h"
#include "engine/tasks/results.h"

namespace furrow {

// An id for each row, which may be empty, and its answer.
struct Answered {
  std::vector<std::string> ids;
  Results results;
};

// Puts any number of rows to one version, as columns, in as many calls as they need. Every call is
// partial, so that a bad row comes back with its number, whichever call held it.
class Exchange {
 public:
  // The version must outlive it.
  Exchange(const Question& question, OneVersion& version)
      : question_(question), version_(version) {}

  absl::StatusOr<Answered> Ask(Rows rows);

  // The same for a request of the question's own RPC.
  absl::StatusOr<Answered> Ask(const google::protobuf::Message& request);

 private:
  size_t EndOfCall(const Rows& rows, size_t first) const;
  absl::StatusOr<Results> Call(const Rows& rows, size_t first, size_t end);

  Question question_;
  OneVersion& version_;
};

}  // namespace furrow
