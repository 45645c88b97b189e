#pragma once

#include <grpcpp/channel.h>

#include <map>
#include <string>
#include <vector>

namespace furrow {

// Sends one prebuilt request over and over, from one thread, with no retries. Replies are not
// parsed.
class Generator {
 public:
  struct Report {
    double seconds = 0;  // of sending
    size_t sent = 0;
    size_t most_in_flight = 0;
    // Calls that succeeded while it was still sending.
    size_t served_in_time = 0;
    // How long each call took, by its status.
    std::map<grpc::StatusCode, std::vector<double>> seconds_by_code;

    double offered_per_s() const { return static_cast<double>(sent) / seconds; }
    double served_per_s() const { return static_cast<double>(served_in_time) / seconds; }
  };

  // Bounds our own memory. A service that lets this many calls wait slows the generator down.
  static constexpr size_t kMostInFlight = 20000;

  Generator(std::vector<std::shared_ptr<grpc::Channel>> channels, std::string method,
            std::string request)
      : channels_(std::move(channels)), method_(std::move(method)), request_(std::move(request)) {}

  // Sends a call whenever fewer than `callers` are in flight.
  Report ClosedLoop(size_t callers, double seconds) const;

  // Sends calls on a schedule, whatever becomes of them; or as fast as it can, if that is slower.
  Report OpenLoop(double calls_per_s, double seconds) const;

 private:
  Report Run(double calls_per_s, size_t most_in_flight, double seconds) const;

  std::vector<std::shared_ptr<grpc::Channel>> channels_;
  std::string method_;
  std::string request_;
};

}  // namespace furrow
