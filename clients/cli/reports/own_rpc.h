#pragma once

#include <google/protobuf/message.h>

#include <span>
#include <string>

#include "engine/model/question.h"
#include "engine/tasks/results.h"

namespace furrow {

class ProblemShortener;

// A question's own RPC, whose messages are what `furrow predict` reads and prints as JSON.
struct OwnRpc {
  const google::protobuf::Message* request;
  const google::protobuf::Message* response;
  // WriteReply for that response. Null for the task table, whose reply is by columns.
  absl::StatusOr<std::string> (*write_reply)(std::string_view, uint32_t,
                                             std::span<const std::string>, const Results&,
                                             ProblemShortener*) = nullptr;
};

OwnRpc OwnRpcOf(const Question& question);

}  // namespace furrow
