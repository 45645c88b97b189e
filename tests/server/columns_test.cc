#include "engine/data/text.h"
#include "server/service/messages/column_codec.h"
#include "server/service/messages/row_codec.h"
#include "server/telemetry/problem_codec.h"
#include "service_fixture.h"

namespace furrow {
namespace {

using testing::HasSubstr;

class ColumnsTest : public ServiceTest {
 protected:
  // The same rows through the task's own call and as columns.
  template <typename Request, typename Response>
  void ExpectSameAnswers(const std::string& task,
                         grpc::Status (Predictions::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                         const std::string& rows) {
    const auto request = Parse<Request>("allow_partial: true " + rows);
    const Response reply = Must(Call(method, request));
    auto columns = Parse<v1::ColumnsRequest>(Format("task: '%s' allow_partial: true", task));
    PackRows(Must(ReadRows(ElementsOf(request, "rows"))), 0, request.rows_size(),
             columns.mutable_rows());
    const auto rpc = task == "plan" ? &Predictions::DecideColumns : &Predictions::PredictColumns;
    const Results results = Must(UnpackResults(Must(Call(rpc, columns))));

    ASSERT_EQ(results.reports.size(), reply.results_size());
    for (int row = 0; row < reply.results_size(); ++row) {
      auto expected = reply.results(row);
      decltype(expected) found;
      ASSERT_THAT(RowsWriter(results.values, *found.GetDescriptor()).Write(row, &found), IsOk());
      const RowReport& report = results.reports[row];
      if (report.error) WriteProblem(*report.error, found.mutable_error());
      for (const Problem& warning : report.warnings) WriteProblem(warning, found.add_warnings());
      if constexpr (requires { found.assumed(); }) {
        std::string assumed;
        ASSERT_THAT(RowWriter(results.assumed, *found.assumed().GetDescriptor()).Write(row, assumed),
                    IsOk());
        EXPECT_TRUE(assumed.empty() || found.mutable_assumed()->ParseFromString(assumed));
      }
      EXPECT_EQ(found.DebugString(), expected.DebugString());
    }
  }
};

TEST_F(ColumnsTest, GiveWhatTheRowsCallsGive) {
  const std::string pass =
      "implement: 'moldboard_plow' width_m: 1.8 depth_cm: 20 soil_texture: 'medium' ";
  const std::string tractor = "rated_power_kw: 135 drive: 'mfwd' soil_condition: 'firm' ";
  ExpectSameAnswers("traction", &Predictions::PredictTraction,
                    Format("rows { %1$s speed_km_per_h: 7 %2$s } rows { %1$s } "
                           "rows { %1$s speed_km_per_h: 9 }", pass, tractor));
  ExpectSameAnswers("plan", &Predictions::PlanOperation,
                    Format("rows { %s %s objective: 'fuel' } rows {}", pass, tractor));
  ExpectSameAnswers("fuel", &Predictions::PredictFuel, R"(
    rows { rated_power_kw: 900 total_time_s: 3600 } rows { rated_power_kw: 1e6 total_time_s: 60 }
    rows { rated_power_kw: 900 total_time_s: 7200 } rows { rated_power_kw: 950 total_time_s: 600
           extra { key: "crop" value { text: "rye" } } })");
  ExpectSameAnswers("soil-properties", &Predictions::PredictSoilProperties,
                    "rows { soil_texture: 'sand' ph: 8.6 } rows { clay_pct: 30 sand_pct: 20 }");
  const std::string days = R"(days { date: "2024-04-01" air_temp_min_c: 4 air_temp_max_c: 16 }
                              days { date: "2024-04-02" air_temp_min_c: 6 air_temp_max_c: 19 })";
  ExpectSameAnswers("soil-temperature", &Predictions::PredictSoilTemperature,
                    Format("rows { %1$s } rows { latitude: 42 threshold_c: 5 depths_cm: [10, 50] %1$s }", days));
}

TEST_F(ColumnsTest, RefuseWhatDoesNotFitAndSayWhy) {
  const std::pair<std::string, std::string> cases[] = {
      {"task: 'plan'", "DecideColumns"},
      {"task: 'fuel'", "rows is empty"},
      {"task: 'table'", "no default model"},
      {"task: 'fuel' rows { size: 4000000000 }", "over 5000 rows"},
      {"task: 'fuel' rows { size: 1 day_counts: 1 }", "over 0 days"},
      {"task: 'soil-temperature' rows { size: 2 day_counts: [4000000000, 4000000000] }", "days"},
      {"task: 'soil-temperature' rows { size: 2 day_counts: 1 }", "one for each site"},
      {"task: 'fuel' rows { size: 2 fields { name: 'area_ha' numbers: 1 } }", "expected 2"},
      {"task: 'fuel' rows { size: 1 fields { name: 'area_h' numbers: 1 } }", "nearest is area_ha"},
      {"task: 'fuel' rows { size: 1 fields { name: 'area_ha' texts: '1' } }", "must have numbers"},
      {"task: 'fuel' rows { size: 1 fields { name: 'id' numbers: 1 texts: 'a' } }", "either"},
      {"task: 'fuel' rows { size: 1 extra { name: 'x' texts: 'a' flags: true } }", "either"},
      {"task: 'fuel' rows { size: 1 fields { name: 'id' texts: 'a' text_indexes: 1 } }", "index 1"},
      {"task: 'fuel' rows { size: 1 fields { name: 'id' } fields { name: 'id' } }", "twice"},
      {"task: 'fuel' rows { size: 1 fields { name: 'area_ha' numbers: inf } }", "rows[0].area_ha"},
  };
  for (const auto& [request, fault] : cases) {
    EXPECT_THAT(Call(&Predictions::PredictColumns, request),
                StatusIs(absl::StatusCode::kInvalidArgument, HasSubstr(fault))) << request;
  }
}

TEST_F(ColumnsTest, AFewIndexesCannotStandForGigabytes) {
  auto request = Parse<v1::ColumnsRequest>("task: 'fuel' rows { size: 5000 fields { name: 'id' } }");
  v1::PackedColumn& ids = *request.mutable_rows()->mutable_fields(0);
  ids.add_texts(std::string(1 << 20, 'x'));
  ids.mutable_text_indexes()->Resize(5000, 0);
  EXPECT_THAT(Call(&Predictions::PredictColumns, request),
              StatusIs(absl::StatusCode::kInvalidArgument, HasSubstr("the texts take over")));
}

}  // namespace
}  // namespace furrow
