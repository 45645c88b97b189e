#pragma once

#include "clients/cli/remote/one_version.h"

namespace furrow {

// Whether a site has more days than one call can answer, as a station's whole record may.
bool IsLongSite(const v1::SoilTemperatureRow& site);

// Asks for such a site some decades at a time, each with the years before it as history.
absl::StatusOr<v1::PredictSoilTemperatureResponse> PredictLongSite(OneVersion& version,
                                                                   v1::SoilTemperatureRow site);

}  // namespace furrow
