#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/message_differencer.h>

#include <random>

#include "engine/data/text.h"
#include "furrow/v1/prediction_service.pb.h"
#include "furrow/v1/telemetry_service.pb.h"
#include "furrow/v1/training_service.pb.h"
#include "server/http/json/json_messages.h"
#include "tests/support/matchers.h"
#include "tests/support/messages.h"

namespace furrow {
namespace {

using google::protobuf::Message;
using google::protobuf::util::MessageDifferencer;
using testing::HasSubstr;
using Field = google::protobuf::FieldDescriptor;

void FillAtRandom(Message& message, std::mt19937& random);

void PutAtRandom(Message& message, const Field& field, std::mt19937& random) {
  const auto& access = *message.GetReflection();
  const bool list = field.is_repeated();
  const double number = std::normal_distribution<double>(0, 1e3)(random);
  const auto whole = static_cast<uint32_t>(random());
  const std::string text = Format("\"é<\\\n%d", whole);
  switch (field.cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
      return list ? access.AddDouble(&message, &field, number)
                  : access.SetDouble(&message, &field, number);
    case Field::CPPTYPE_INT32:
      return list ? access.AddInt32(&message, &field, number)
                  : access.SetInt32(&message, &field, number);
    case Field::CPPTYPE_UINT32:
      return list ? access.AddUInt32(&message, &field, whole)
                  : access.SetUInt32(&message, &field, whole);
    case Field::CPPTYPE_UINT64:
      return list ? access.AddUInt64(&message, &field, UINT64_MAX - whole)
                  : access.SetUInt64(&message, &field, UINT64_MAX - whole);
    case Field::CPPTYPE_BOOL:
      return access.SetBool(&message, &field, whole % 2 == 0);
    case Field::CPPTYPE_STRING:
      return list ? access.AddString(&message, &field, text)
                  : access.SetString(&message, &field, text);
    case Field::CPPTYPE_MESSAGE:
      return FillAtRandom(
          *(list ? access.AddMessage(&message, &field) : access.MutableMessage(&message, &field)),
          random);
    default:
      ADD_FAILURE() << "the JSON reader has no case for " << field.full_name();
  }
}

void FillAtRandom(Message& message, std::mt19937& random) {
  const auto& type = *message.GetDescriptor();
  if (type.name() == "Timestamp") {
    message.GetReflection()->SetInt64(&message, type.field(0), static_cast<int64_t>(random()));
    message.GetReflection()->SetInt32(&message, type.field(1),
                                      static_cast<int>(random() % 1000000000));
    return;
  }
  if (type.name() == "ListValue") {
    static_cast<google::protobuf::ListValue&>(message).add_values()->set_number_value(7);
    return;
  }
  for (int i = 0; i < type.field_count(); ++i) {
    const size_t count = type.options().map_entry() ? 1 : random() % 3;
    for (size_t n = 0; n < count; ++n) PutAtRandom(message, *type.field(i), random);
  }
}

// Calls `check` with 20 random messages of each RPC's request, or of its reply.
void ForRandomMessages(bool replies, const std::function<void(const Message&)>& check) {
  std::mt19937 random(1);
  for (const std::string name :
       {"Prediction", "Telemetry", "Model", "Training", "Fleet", "Owner"}) {
    const auto& service = *google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(
        "furrow.v1." + name + "Service");
    for (int i = 0; i < service.method_count() * 20; ++i) {
      const auto& rpc = *service.method(i / 20);
      const Message& prototype =
          *google::protobuf::MessageFactory::generated_factory()->GetPrototype(
              replies ? rpc.output_type() : rpc.input_type());
      const std::unique_ptr<Message> sent(prototype.New());
      FillAtRandom(*sent, random);
      check(*sent);
    }
  }
}

std::string ProtobufJson(const Message& message, bool indented = false) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.add_whitespace = indented;
  std::string json;
  EXPECT_TRUE(google::protobuf::util::MessageToJsonString(message, &json, options).ok());
  return json;
}

TEST(JsonTest, ReadsEveryRequestThatProtobufWrites) {
  ForRandomMessages(/*replies=*/false, [](const Message& sent) {
    const std::string json = ProtobufJson(sent);
    const std::unique_ptr<Message> read(sent.New());
    ASSERT_TRUE(read->ParseFromString(Must(JsonToWire(json, *sent.GetDescriptor()))));
    ASSERT_TRUE(MessageDifferencer::Equals(sent, *read)) << json;
  });
}

TEST(JsonTest, WritesEveryReplySoThatProtobufReadsItBack) {
  ForRandomMessages(/*replies=*/true, [](const Message& sent) {
    const std::string json = Must(ToJson(sent));
    for (const std::string& text : {json, Indented(json)}) {
      const std::unique_ptr<Message> read(sent.New());
      ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(text, read.get()).ok()) << text;
      ASSERT_TRUE(MessageDifferencer::Equals(sent, *read)) << text;
    }
  });
}

TEST(JsonTest, WritesTheTextThatProtobufDoes) {
  const auto reply = Parse<v1::PredictTableResponse>(R"(
    model {} columns { name: "<\"é\\\n\001>{,:[" values: [nan, inf, -inf, 0, 100000, 1e-7, 0.25] }
    columns {} warnings { row: 0 problem { row: 0 } })");
  EXPECT_EQ(Must(ToJson(reply)), ProtobufJson(reply));
  EXPECT_EQ(Indented(Must(ToJson(reply))), ProtobufJson(reply, /*indented=*/true));
}

TEST(JsonTest, RefusesToWriteBrokenBytes) {
  const auto& type = *v1::ModelVersion::descriptor();
  EXPECT_THAT(WireToJson("\x0a\x01\xff", type),
              StatusIs(absl::StatusCode::kInternal, HasSubstr("UTF-8")));
  EXPECT_THAT(WireToJson("\x0a\x05x", type),
              StatusIs(absl::StatusCode::kInternal, HasSubstr("short")));
}

template <typename Request>
void ExpectRead(std::string_view json, const std::string& expected) {
  Request read;
  ASSERT_TRUE(read.ParseFromString(Must(JsonToWire(json, *Request::descriptor()))));
  EXPECT_TRUE(MessageDifferencer::Equals(read, Parse<Request>(expected))) << read.DebugString();
}

TEST(JsonTest, TakesWhatPeopleType) {
  ExpectRead<v1::PredictFuelRequest>(
      "\xEF\xBB\xBF"
      R"({"model": null, "allowPartial": true, "rows": [{"id": 9007199254740993, "area_ha": "2.5",
          "extra": {"slope": 3, "crop": "rye", "gone": null}}]})",
      R"(allow_partial: true rows { id: "9007199254740993" area_ha: 2.5
         extra { key: "slope" value { number: 3 } } extra { key: "crop" value { text: "rye" } } })");
  ExpectRead<v1::CreateJobRequest>(
      R"({"spec": {"seed": 7, "options": {"trees": 300, "rate": 0.1, "bag": true}}})",
      R"(spec { seed: 7 options { key: "trees" value: "300" }
                                      options { key: "rate" value: "0.1" } options { key: "bag" value: "true" } })");
}

TEST(JsonTest, ReadsATimeInEachSpellingAndKeepsItsNanoseconds) {
  const auto sample_at = [](std::string_view time) {
    return Format(R"({"samples": [{"time": "%s"}]})", time);
  };
  const std::pair<const char*, const char*> cases[] = {
      {"2026-04-01T09:30:00Z", "seconds: 1775035800"},
      {"2026-04-01t09:30:00z", "seconds: 1775035800"},
      {"2026-04-01T11:30:00.25+02:00", "seconds: 1775035800 nanos: 250000000"},
      {"2026-04-01T04:00:00.250-0530", "seconds: 1775035800 nanos: 250000000"},
      {"2026-04-01T09:30:00.2501Z", "seconds: 1775035800 nanos: 250100000"},
      {"1969-12-31T23:59:59.5Z", "seconds: -1 nanos: 500000000"}};
  for (const auto& [time, expected] : cases)
    ExpectRead<v1::StreamLogRequest>(sample_at(time), Format("samples { time { %s } }", expected));
  for (const char* time : {"2026-04-01T09:30:00", "2026-04-01 09:30:00Z", "2026-02-30T09:30:00Z"}) {
    EXPECT_THAT(JsonToWire(sample_at(time), *v1::StreamLogRequest::descriptor()).status().message(),
                testing::HasSubstr("a time with its zone"));
  }
}

TEST(JsonTest, NamesThePlaceAndTheCauseOfAFault) {
  const std::pair<std::string, std::string> cases[] = {
      {R"({"rows": [{}, {"days": [{"air_temp_mx_c": 1}]}]})",
       "rows[1].days[0].air_temp_mx_c is not a known field; the nearest is air_temp_max_c"},
      {R"({"Rows ": null})", R"("Rows " is not a known field; the nearest is rows)"},
      {R"({"rows": {}})", "rows is an object; expected a list"},
      {R"({"rows": [null]})", "rows[0] is null; expected an object"},
      {R"({"rows": [{"latitude": "52,1"}]})", R"(rows[0].latitude is "52,1"; expected a number)"},
      {R"({"rows": [{"latitude": true}]})", "rows[0].latitude is true; expected a number"},
      {R"({"rows": [{"depths_cm": [5, 7.5]}]})", "rows[0].depths_cm[1] is 7.5; expected a whole"},
      {R"({"rows": [{"threshold_days": 4294967301}]})", "expected a whole number of 32 bits"},
      {R"({"rows": [{"threshold_c": 1, "thresholdC": 2}]})", "rows[0].threshold_c is given twice"},
      {R"({"rows": [{"extra": {"a": 1, "a": 2}}]})", R"(rows[0].extra["a"] is given twice)"},
      {R"({"rows": [{"extra": {"a": {"number": 1, "text": ""}}}]})", "cannot be given with number"},
      {R"({"rows": [{"id": 1.10}]})", "rows[0].id is 1.1; expected text"},
      {"[]", "the JSON is a list; expected an object"},
      {"{\"rows\": [\n  {},\n]}", "at line 3, column 1"},
      {"{} {}", "at line 1, column 4"},
      {"{\"model\": \"\xFF\"}", "UTF-8"},
      {std::string(100000, '[') + std::string(100000, ']'), "nested over 32 levels"},
  };
  for (const auto& [json, message] : cases) {
    EXPECT_THAT(JsonToWire(json, *v1::PredictSoilTemperatureRequest::descriptor()),
                StatusIs(absl::StatusCode::kInvalidArgument, HasSubstr(message)));
  }
}

}  // namespace
}  // namespace furrow
