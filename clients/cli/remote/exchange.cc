#include "clients/cli/remote/exchange.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "clients/cli/remote/joining.h"
#include "clients/cli/remote/long_sites.h"
#include "engine/data/status_macros.h"
#include "engine/data/vocabulary.h"
#include "server/service/messages/column_codec.h"
#include "server/service/messages/limits.h"
#include "server/service/messages/row_codec.h"
#include "server/service/messages/table_codec.h"

namespace furrow {
namespace {

// Well under the limits, so that a reply fits with every warning's message.
constexpr size_t kRowsPerCall = 500;
constexpr size_t kTableRowsPerCall = 2000;
constexpr size_t kOutlooksPerCall = 20;
constexpr size_t kDaysPerCall = 10000;
constexpr size_t kBytesPerCall = kMaxRequestBytes / 8;

// A rollout compares the versions on the first call, which is therefore kept small. The later ones
// are as large as leaves each row room for its task's own results and several warnings.
size_t RowsPerCall(const Question& question, const v1::Model& model, bool is_first) {
  constexpr size_t kReplyBytesPerRow = 2500;
  constexpr size_t kReplyBytesPerTarget = 28;
  if (question.row_kind == RowKind::kPlain) return kTableRowsPerCall;
  if (question.decide != nullptr) return question.inputs.series() ? kOutlooksPerCall : kRowsPerCall;
  const size_t fit =
      kMaxReplyBytes / (kReplyBytesPerRow + kReplyBytesPerTarget * model.targets_size());
  return std::clamp<size_t>(fit, 1, is_first ? kRowsPerCall : kMaxRows);
}

std::vector<std::span<const std::string>> TextColumns(const Rows& rows) {
  std::vector<std::span<const std::string>> texts;
  for (const Table* table : {&rows.fields, &rows.extra}) {
    for (const Column& column : table->columns()) {
      if (const auto* cells = std::get_if<std::vector<std::string>>(&column.cells))
        texts.emplace_back(*cells);
    }
  }
  return texts;
}

// The API has plain numbers with spaces between them, and a file may have "05,10" or "5;10".
void RespellDepths(Table& fields) {
  if (fields.Get<std::string>(quantity::kDepths.name).empty()) return;
  for (std::string& list : fields.Edit<std::string>(quantity::kDepths.name)) {
    std::vector<std::string> depths =
        absl::StrSplit(list, absl::ByAnyChar(" ,;"), absl::SkipEmpty());
    for (std::string& depth : depths) {
      if (int number = 0; absl::SimpleAtoi(depth, &number)) depth = std::to_string(number);
    }
    list = absl::StrJoin(depths, " ");
  }
}

std::vector<std::string> TakeIds(Table& fields) {
  if (fields.Get<std::string>(quantity::kId.name).empty())
    return std::vector<std::string>(fields.size());
  return std::get<std::vector<std::string>>(fields.Take(quantity::kId.name).cells);
}

// How many of the rows ReadRows is sure to take at once, however their keys of `extra` differ.
size_t ReadableAtOnce(std::span<const google::protobuf::Message* const> rows) {
  size_t keys = 0;
  size_t count = 0;
  for (; count < std::min(rows.size(), kRowsPerCall); ++count) {
    keys += ElementsOf(*rows[count], "extra").size();
    if (count > 0 && (keys > kMaxColumns || keys * (count + 1) > kMaxExtraCells)) break;
  }
  return count;
}

}  // namespace

absl::StatusOr<Answered> Exchange::Ask(Rows rows) {
  RespellDepths(rows.fields);
  // The task table has no use for ids.
  const bool sends_ids = question_.row_kind != RowKind::kPlain;
  Answered answered{.results = Results(rows.size())};
  if (!sends_ids) answered.ids = TakeIds(rows.fields);
  const auto ask_piece = [this](const Rows& piece) { return Call(piece, 0, 1); };
  size_t first = 0;
  do {
    const size_t end = EndOfCall(rows, first);
    const bool in_pieces = question_.decide == nullptr && IsLongSite(rows, first);
    ASSIGN_OR_RETURN(Results part,
                     in_pieces ? PredictLongSite(rows, first, ask_piece) : Call(rows, first, end));
    PlaceResults(std::move(part), first, answered.results);
    first = end;
  } while (first < rows.size());
  if (sends_ids) answered.ids = TakeIds(rows.fields);
  return answered;
}

absl::StatusOr<Answered> Exchange::Ask(const google::protobuf::Message& request) {
  using google::protobuf::DynamicCastToGenerated;
  if (const auto* table = DynamicCastToGenerated<v1::PredictTableRequest>(&request)) {
    ASSIGN_OR_RETURN(Rows rows, ReadColumns(*table, /*most_rows=*/SIZE_MAX));
    return Ask(std::move(rows));
  }
  const Messages messages = ElementsOf(request, "rows");
  Answered whole{.results = Results(messages.size())};
  do {
    const size_t first = whole.ids.size();
    const auto some = std::span(messages).subspan(first);
    const size_t count = ReadableAtOnce(some);
    ASSIGN_OR_RETURN(Rows rows, ReadRows({some.begin(), some.first(count).end()}));
    ASSIGN_OR_RETURN(Answered part, Ask(std::move(rows)));
    PlaceResults(std::move(part.results), first, whole.results);
    std::ranges::move(part.ids, std::back_inserter(whole.ids));
  } while (whole.ids.size() < messages.size());
  return whole;
}

size_t Exchange::EndOfCall(const Rows& rows, size_t first) const {
  const std::vector<std::span<const std::string>> texts = TextColumns(rows);
  const size_t columns = rows.fields.columns().size() + rows.extra.columns().size();
  const size_t most =
      std::min(rows.size(), first + RowsPerCall(question_, version_.model(), first == 0));
  size_t bytes = 0;
  for (size_t row = first; row < most; ++row) {
    bytes += columns * sizeof(double);
    for (const std::span<const std::string> column : texts) bytes += column[row].size();
    const size_t days =
        rows.days.size() == 0 ? 0 : rows.day_starts[row + 1] - rows.day_starts[first];
    if (row > first && (bytes > kBytesPerCall || days > kDaysPerCall)) return row;
  }
  return most;
}

absl::StatusOr<Results> Exchange::Call(const Rows& rows, size_t first, size_t end) {
  v1::ColumnsRequest request;
  request.set_task(std::string(question_.name));
  PackRows(rows, first, end, request.mutable_rows());
  const auto method = question_.decide == nullptr ? &OneVersion::Stub::PredictColumns
                                                  : &OneVersion::Stub::DecideColumns;
  ASSIGN_OR_RETURN(const v1::ColumnsResponse reply, version_.Ask(method, std::move(request)));
  if (reply.results().size() != end - first)
    return absl::InternalError("the reply does not have a result for each row");
  return UnpackResults(reply);
}

}  // namespace furrow
