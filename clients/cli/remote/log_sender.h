#pragma once

#include <functional>
#include <span>

#include "clients/cli/remote/connection.h"
#include "engine/logs/sample.h"

namespace furrow {

// Sends a whole job through StreamLog, and returns its last summary. A stream that breaks is
// resumed from its latest token. `on_reply` gets a summary so far every few chunks, with the share
// that has been sent.
absl::StatusOr<v1::JobSummary> SendLog(
    const Connection& connection, v1::LogOpening opening, std::span<const logs::Sample> samples,
    size_t chunk_samples, const std::function<void(const v1::JobSummary&, double)>& on_reply);

}  // namespace furrow
