#include "tests/support/traffic/requests.h"

#include "engine/data/text.h"

namespace furrow {

v1::PredictFuelRequest FuelRequest(int rows, double rated_power_kw) {
  v1::PredictFuelRequest request;
  for (int i = 0; i < rows; ++i) {
    v1::FuelRow* row = request.add_rows();
    row->set_operation("plowing");
    row->set_rated_power_kw(rated_power_kw);
    row->set_total_time_s(7200 + i);
  }
  return request;
}

v1::PredictSoilPropertiesRequest SoilPropertiesRequest(int rows) {
  v1::PredictSoilPropertiesRequest request;
  for (int i = 0; i < rows; ++i) {
    v1::SoilPropertiesRow* row = request.add_rows();
    row->set_sample_depth_cm(5 + i % 47);
    row->set_clay_pct(5 + i % 53);
  }
  return request;
}

v1::PredictSoilTemperatureRequest SoilTemperatureRequest(int sites, double reading_c) {
  v1::PredictSoilTemperatureRequest request;
  for (int i = 0; i < sites; ++i) {
    v1::SoilTemperatureRow* site = request.add_rows();
    site->set_id(Format("site-%d", i));
    site->set_latitude(42);
    for (int date = 1; date <= 30; ++date) {
      v1::WeatherDay* day = site->add_days();
      day->set_date(Format("2025-04-%02d", date));
      day->set_air_temp_min_c(3 + date % 4);
      day->set_air_temp_max_c(13 + date % 5);
    }
    site->mutable_days()->rbegin()->set_soil_temp_10cm_c(reading_c);
  }
  return request;
}

}  // namespace furrow
