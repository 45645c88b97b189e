#include <algorithm>

#include "clients/cli/remote/exchange.h"
#include "engine/data/status_macros.h"
#include "engine/data/vocabulary.h"
#include "server/service/messages/table_codec.h"

namespace furrow {
namespace {

// Well under the limits, so that a request of wide rows fits, and a reply with every message.
constexpr size_t kTableRowsPerCall = 2000;
constexpr size_t kCellsPerCall = 50000;

class TableExchange : public Exchange {
 public:
  google::protobuf::Message& request() override { return request_; }
  std::string requested_model() const override { return request_.model(); }
  bool allows_partial() const override { return request_.allow_partial(); }
  google::protobuf::Message& response() override { return response_; }

  void SetRows(FileRows& read) override { rows_ = std::move(read.rows); }

  absl::Status Run(OneVersion& version) override {
    if (!request_.columns().empty()) {
      ASSIGN_OR_RETURN(rows_, ReadColumns(request_, /*most_rows=*/SIZE_MAX));
    }
    const size_t width = std::max<size_t>(1, rows_.extra.columns().size());
    const size_t step = std::clamp<size_t>(kCellsPerCall / width, 1, kTableRowsPerCall);
    size_t first = 0;
    do {
      v1::PredictTableRequest call;
      for (const Column& column : rows_.extra.columns()) {
        WriteCells(column, first, std::min(first + step, rows_.size()), call.add_columns());
      }
      ASSIGN_OR_RETURN(auto reply, version.Ask(&OneVersion::Stub::PredictTable, std::move(call)));
      AppendTableReply(first, reply, response_);
      first += step;
    } while (first < rows_.size());
    return absl::OkStatus();
  }

  absl::StatusOr<Answers> ToAnswers(const v1::Model& /*model*/) const override {
    Answers answers{Results(rows_.size())};
    for (size_t row = 0; row < rows_.size(); ++row) {
      const std::string_view id = Row(rows_, row).Text(quantity::kId);
      answers.ids.push_back(id.empty() ? std::to_string(row + 1) : std::string(id));
    }
    for (const v1::EstimateColumn& column : response_.columns()) {
      answers.columns.push_back(column.name());
      const std::span<Estimate> cells = answers.results.values.fields.Edit<Estimate>(column.name());
      for (int row = 0; row < std::min<int>(column.values_size(), cells.size()); ++row) {
        cells[row] = {column.values(row), column.lows(row), column.highs(row)};
      }
    }
    answers.estimates = answers.columns;
    for (const v1::RowProblem& warning : response_.warnings()) {
      answers.results.reports.at(warning.row()).warnings.push_back(ReadProblem(warning.problem()));
    }
    for (const v1::RowProblem& error : response_.errors()) {
      answers.results.reports.at(error.row()).error =
          std::make_unique<Problem>(ReadProblem(error.problem()));
    }
    return answers;
  }

 private:
  v1::PredictTableRequest request_;
  Rows rows_;
  v1::PredictTableResponse response_;
};

}  // namespace

void AppendTableReply(size_t first, v1::PredictTableResponse& reply,
                      v1::PredictTableResponse& whole) {
  for (v1::RowProblem& warning : *reply.mutable_warnings()) warning.set_row(warning.row() + first);
  for (v1::RowProblem& error : *reply.mutable_errors()) {
    error.set_row(error.row() + first);
    MoveError(first, 0, error.mutable_problem());
  }
  for (int i = 0; i < reply.columns_size(); ++i) {
    for (uint32_t& row : *reply.mutable_columns(i)->mutable_nominal_rows()) row += first;
    (first == 0 ? whole.add_columns() : whole.mutable_columns(i))->MergeFrom(reply.columns(i));
  }
  reply.clear_columns();
  whole.MergeFrom(reply);
}

std::unique_ptr<Exchange> MakeTableExchange() { return std::make_unique<TableExchange>(); }

}  // namespace furrow
