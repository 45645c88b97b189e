#pragma once

#include <span>
#include <string>

#include "engine/data/check.h"
#include "engine/data/status_macros.h"
#include "engine/tasks/results.h"
#include "server/service/messages/row_codec.h"
#include "server/service/messages/wire_writer.h"
#include "server/service/predict/prediction.h"

namespace furrow {

// `shortener` may be null. An error keeps its message even then, as it has no other result.
inline void AppendProblem(int field, const Problem& problem, ProblemShortener* shortener,
                          std::string& out) {
  v1::Problem message;
  WriteProblem(problem, &message);
  if (shortener != nullptr) {
    shortener->Shorten(&message);
    if (problem.row) message.set_message(problem.Message());
  }
  wire::AddBytes(field, message.SerializeAsString(), out);
}

// The reply of an RPC that has a message for each row, in the wire format. `ids` is empty if no
// row has one, and `shortener` may be null.
template <typename Response>
absl::StatusOr<std::string> WriteReply(std::string_view model, uint32_t version,
                                       std::span<const std::string> ids, const Results& results,
                                       ProblemShortener* shortener) {
  constexpr size_t kUsualRowBytes = 900;
  using Result = std::remove_pointer_t<decltype(Response().add_results())>;
  using Assumed = std::remove_pointer_t<decltype(Result().mutable_assumed())>;
  static const auto& result_type = *Result::descriptor();
  static const auto& assumed_type = *Assumed::descriptor();
  const RowsWriter values(results.values, result_type);
  const RowWriter assumed(results.assumed, assumed_type);
  std::string out;
  out.reserve(kUsualRowBytes);
  {
    const wire::Nested named(Response::kModelFieldNumber, out);
    wire::AddBytes(v1::ModelVersion::kNameFieldNumber, model, out);
    wire::AddWhole(v1::ModelVersion::kVersionFieldNumber, version, out);
  }
  for (size_t row = 0; row < results.reports.size(); ++row) {
    const wire::Nested result(Response::kResultsFieldNumber, out);
    if (!ids.empty() && !ids[row].empty() && ids[row].size() <= kMaxTextBytes)
      wire::AddBytes(Result::kIdFieldNumber, ids[row], out);
    const RowReport& report = results.reports[row];
    if (report.error) AppendProblem(Result::kErrorFieldNumber, *report.error, shortener, out);
    for (const Problem& warning : report.warnings)
      AppendProblem(Result::kWarningsFieldNumber, warning, shortener, out);
    if (report.error) continue;
    RETURN_IF_ERROR(values.Write(row, out));
    if (!assumed.HasValues(row)) continue;
    const wire::Nested defaults(Result::kAssumedFieldNumber, out);
    RETURN_IF_ERROR(assumed.Write(row, out));
  }
  return out;
}

}  // namespace furrow
