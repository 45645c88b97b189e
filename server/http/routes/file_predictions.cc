#include "server/http/routes/file_predictions.h"

#include "absl/strings/str_join.h"
#include "furrow/v1/prediction_service.pb.h"
#include "server/http/json/json_messages.h"
#include "server/http/json/wire_fields.h"
#include "server/http/routes/errors.h"
#include "server/http/routes/parameters.h"
#include "server/service/messages/file_requests.h"
#include "server/service/messages/row_codec.h"
#include "server/telemetry/problem_codec.h"

namespace furrow {
namespace {

class FilePrediction {
 public:
  explicit FilePrediction(RoutedCall& call) : call_(call) {}

  absl::Status Convert() {
    const auto keep = [this](google::protobuf::Message& reply) {
      converted_.CopyFrom(reply);
      return std::string();
    };
    return call_.http
        .ServeMessage(call_.http.MethodNamed("ConvertFiles"), call_.body,
                      [this](std::string_view /*body*/) { return Decode(); }, keep)
        .status();
  }

  // An error keeps the notes too, as a column that was left out is often its cause.
  HttpResponse Predict() {
    absl::StatusOr<std::string> json = call_.http.ServeMessage(
        call_.method, Request().SerializeAsString() + switches_,
        [](std::string_view wire) { return std::string(wire); },
        [this](google::protobuf::Message& reply) { return WithFileProblems(reply); });
    const bool answered = json.ok();
    HttpResponse response =
        answered ? HttpResponse{.content_type = kJsonType, .body = *std::move(json) + "\n"}
                 : ErrorResponse(Placed(json.status()));
    std::vector<std::string> notes;
    std::ranges::transform(converted_.notes(), std::back_inserter(notes), JsonString);
    for (const v1::Problem& warning : converted_.warnings()) {
      if (!answered) notes.push_back(JsonString(warning.message()));
    }
    if (notes.empty()) return response;
    response.body.insert(response.body.rfind('}'),
                         Format(R"(,"notes":[%s])", absl::StrJoin(notes, ",")));
    return response;
  }

 private:
  const google::protobuf::Message& Request() const {
    const Field* chosen = converted_.GetDescriptor()->FindFieldByNumber(converted_.request_case());
    return converted_.GetReflection()->GetMessage(converted_, chosen);
  }

  absl::StatusOr<std::string> WithFileProblems(google::protobuf::Message& reply) const {
    std::vector<Problem> warnings;
    std::vector<Problem> errors;
    std::ranges::transform(converted_.warnings(), std::back_inserter(warnings), ReadProblem);
    std::ranges::transform(converted_.errors(), std::back_inserter(errors), ReadProblem);
    AddFileProblems(warnings, errors, &reply);
    return ToJson(reply);
  }

  // The query is for the conversion, and its allow_partial for the prediction too.
  absl::StatusOr<std::string> Decode() {
    const google::protobuf::Descriptor& prediction = *call_.method.descriptor->input_type();
    RETURN_IF_ERROR(CheckQuery(PredictionQueryFields(prediction), call_.http.target().query));
    NamedTexts switches;
    const NamedTexts& settings = call_.http.target().query;
    for (const auto& entry : settings) {
      if (entry.first == "allow_partial") switches.push_back(entry);
    }
    ASSIGN_OR_RETURN(switches_, UrlToWire(prediction, "", {}, switches));
    ASSIGN_OR_RETURN(const std::string wire,
                     UrlToWire(*v1::ConvertFilesRequest::descriptor(), "{task}",
                               {{"task", call_.http.target().path.back()}}, settings));
    ASSIGN_OR_RETURN(files_, call_.Files());
    return wire + InputFilesToWire(*v1::ConvertFilesRequest::descriptor(), files_);
  }

  // Adds the file and the line to an error about a row.
  absl::Status Placed(const absl::Status& error) const {
    const Problem problem = ToProblem(error);
    if (!problem.row) return error;
    // A row has an origin for each of its days, or else one.
    const Messages rows = ElementsOf(Request(), "rows");
    size_t place = problem.day.value_or(0);
    for (size_t row = 0; row < *problem.row; ++row)
      place += row < rows.size() ? std::max<size_t>(1, ElementsOf(*rows[row], "days").size()) : 1;
    if (std::cmp_greater_equal(place, converted_.origin_lines_size())) return error;
    absl::Status placed(error.code(), Format("%s (%s line %d)", error.message(),
                                             files_[converted_.origin_files(place)].name,
                                             converted_.origin_lines(place)));
    error.ForEachPayload(
        [&](absl::string_view key, const absl::Cord& part) { placed.SetPayload(key, part); });
    return placed;
  }

  RoutedCall& call_;
  std::vector<BodyFile> files_;
  std::string switches_;  // in the wire format
  v1::ConvertFilesResponse converted_;
};

}  // namespace

void PredictFromFiles(RoutedCall& call) {
  FilePrediction prediction(call);
  if (const absl::Status status = prediction.Convert(); !status.ok())
    return call.ReplyWithError(status);
  call.http.Reply(prediction.Predict());
}

}  // namespace furrow
