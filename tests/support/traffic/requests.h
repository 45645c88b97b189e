#pragma once

#include "furrow/v1/fuel.pb.h"
#include "furrow/v1/soil_properties.pb.h"
#include "furrow/v1/soil_temperature.pb.h"

// Simulated requests of any size, for the built-in models.

namespace furrow {

v1::PredictFuelRequest FuelRequest(int rows, double rated_power_kw = 140);

// Few bytes for much work: each row goes through every tree of the model.
v1::PredictSoilPropertiesRequest SoilPropertiesRequest(int rows);

// Each site has a mild April, and on its last day a probe's reading at 10 cm.
v1::PredictSoilTemperatureRequest SoilTemperatureRequest(int sites, double reading_c);

}  // namespace furrow
