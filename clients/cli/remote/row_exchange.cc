#include <algorithm>

#include <set>

#include "clients/cli/remote/exchange.h"
#include "clients/cli/remote/long_sites.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/service/messages/file_requests.h"
#include "server/service/messages/limits.h"
#include "server/service/messages/row_codec.h"

namespace furrow {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using Stub = v1::PredictionService::Stub;

// Well under the limits, so that a reply fits with every warning's message.
constexpr int kRowsPerCall = 500;
constexpr int kOutlooksPerCall = 20;
constexpr size_t kDaysPerCall = 10000;
constexpr size_t kBytesPerCall = kMaxRequestBytes / 8;

void ListColumns(Quantities results, const Descriptor& type, std::vector<std::string>& names,
                 Answers& answers) {
  for (const Quantity* result : results) {
    const std::string& name = names.emplace_back(result->name);
    if (type.FindFieldByName(name)->message_type() == v1::Estimate::descriptor())
      answers.estimates.push_back(name);
  }
}

// A trained model's further results follow the task's own, as columns like any other.
void ListExtraResults(const Task& task, const v1::Model& model, Answers& answers) {
  std::set<std::string> names;
  for (const v1::ModelColumn& target : model.targets()) {
    if (FindQuantity(task.targets, target.name()) == nullptr) names.insert(target.name());
  }
  Rows& values = answers.results.values;
  for (const Column& column : values.extra.columns()) names.insert(column.name);
  for (const std::string& name : names) {
    std::erase(answers.columns, name);
    answers.columns.push_back(name);
    answers.estimates.push_back(name);
    values.fields.Remove(name);
    if (const Column* column = values.extra.Find(name)) values.fields.Put(*column);
  }
}

template <typename Request, typename Response>
class RowExchange : public Exchange {
 public:
  using Method = grpc::Status (Stub::*)(grpc::ClientContext*, const Request&, Response*);

  RowExchange(const Question& question, Method method, int rows_per_call)
      : question_(question), method_(method), rows_per_call_(rows_per_call) {}

  google::protobuf::Message& request() override { return request_; }
  std::string requested_model() const override { return request_.model(); }
  bool allows_partial() const override { return request_.allow_partial(); }
  google::protobuf::Message& response() override { return response_; }

  void SetRows(FileRows& read) override { WriteFileRows(read, &request_); }

  absl::Status Run(OneVersion& version) override {
    int next = 0;
    do {
      ASSIGN_OR_RETURN(Response reply, Ask(version, NextCall(next)));
      *response_.mutable_model() = reply.model();
      const size_t before = response_.results_size();
      for (auto& result : *reply.mutable_results()) {
        if (result.has_error()) MoveError(before, 0, result.mutable_error());
        *response_.add_results() = std::move(result);
      }
    } while (next < request_.rows_size());
    return absl::OkStatus();
  }

  absl::StatusOr<Answers> ToAnswers(const v1::Model& model) const override {
    Answers answers{.decision = question_.decide != nullptr};
    const Descriptor& type = *Response::descriptor()->FindFieldByName("results")->message_type();
    ListColumns(question_.results.fields, type, answers.columns, answers);
    if (const FieldDescriptor* days = type.FindFieldByName("days"))
      ListColumns(question_.results.days, *days->message_type(), answers.day_columns, answers);
    ASSIGN_OR_RETURN(answers.results.values, ReadRows(ElementsOf(response_, "results")));
    if (!answers.decision || !answers.results.values.extra.columns().empty())
      ListExtraResults(*FeatureSetsOf(question_.task).front(), model, answers);
    Messages assumed;
    for (const auto& result : response_.results()) {
      answers.ids.push_back(result.id());
      RowReport& report = answers.results.reports.emplace_back();
      if (result.has_error()) report.error = std::make_unique<Problem>(ReadProblem(result.error()));
      for (const v1::Problem& warning : result.warnings())
        report.warnings.push_back(ReadProblem(warning));
      if constexpr (requires { result.assumed(); }) assumed.push_back(&result.assumed());
    }
    ASSIGN_OR_RETURN(Rows defaults, ReadRows(assumed));
    answers.results.assumed = std::move(defaults.fields);
    return answers;
  }

 private:
  absl::StatusOr<Response> Ask(OneVersion& version, Request call) const {
    if constexpr (std::is_same_v<Request, v1::PredictSoilTemperatureRequest>) {
      if (call.rows_size() == 1 && IsLongSite(call.rows(0)))
        return PredictLongSite(version, std::move(*call.mutable_rows(0)));
    }
    return version.Ask(method_, std::move(call));
  }

  // Moves rows out of the request from `next` on.
  Request NextCall(int& next) {
    Request call;
    size_t days = 0;
    size_t bytes = 0;
    std::set<std::string> keys;
    for (; next < request_.rows_size() && call.rows_size() < rows_per_call_; ++next) {
      auto& row = *request_.mutable_rows(next);
      if constexpr (requires { row.days(); }) days += row.days_size();
      bytes += row.ByteSizeLong();
      for (const auto& entry : row.extra()) keys.insert(entry.first);
      const bool full = days > kDaysPerCall || bytes > kBytesPerCall ||
                        keys.size() * (call.rows_size() + 1) > kMaxExtraCells;
      if (call.rows_size() > 0 && full) break;
      *call.add_rows() = std::move(row);
    }
    return call;
  }

  Question question_;
  Method method_;
  int rows_per_call_;
  Request request_;
  Response response_;
};

template <typename Request, typename Response>
std::unique_ptr<Exchange> ExchangeOf(const Question& question,
                                     grpc::Status (Stub::*method)(grpc::ClientContext*,
                                                                  const Request&, Response*),
                                     int rows_per_call = kRowsPerCall) {
  return std::make_unique<RowExchange<Request, Response>>(question, method, rows_per_call);
}

}  // namespace

std::unique_ptr<Exchange> MakeRowExchange(const Question& question) {
  const bool decides = question.decide != nullptr;
  switch (question.row_kind) {
    case RowKind::kFieldPass:
      return decides ? ExchangeOf(question, &Stub::PlanOperation)
                     : ExchangeOf(question, &Stub::PredictTraction);
    case RowKind::kFieldJob:
      return ExchangeOf(question, &Stub::PredictFuel);
    case RowKind::kSite:
      return decides ? ExchangeOf(question, &Stub::PredictOutlook, kOutlooksPerCall)
                     : ExchangeOf(question, &Stub::PredictSoilTemperature);
    case RowKind::kSoilSample:
      return ExchangeOf(question, &Stub::PredictSoilProperties);
    case RowKind::kPlain:
      break;
  }
  return nullptr;
}

}  // namespace furrow
