#pragma once

#include "server/service/backstage.h"

namespace furrow {

// The handlers of TelemetryService.

absl::Status StreamLog(Backstage& backstage, Call& call, Stream& stream);
absl::Status UploadLog(Backstage& backstage, Call& call, Stream& stream);

}  // namespace furrow
