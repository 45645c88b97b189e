#pragma once

namespace furrow {

// How a replica treats log streams.
struct LogOptions {
  // Telematics units may report only every few minutes.
  int idle_seconds = 600;
  double alert_level_pct = 99;  // for a job that names none
};

}  // namespace furrow
