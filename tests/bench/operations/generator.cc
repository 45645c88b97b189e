#include "generator.h"

#include <grpcpp/generic/generic_stub.h>

#include <limits>

#include "durations.h"

namespace furrow {
namespace {

// Long, so that it is the service's limits that bound its queues, and not our deadlines.
constexpr std::chrono::seconds kDeadline(30);

// Calls in flight on one completion queue.
class Calls {
 public:
  size_t in_flight() const { return in_flight_; }

  void Start(const std::shared_ptr<grpc::Channel>& channel, const std::string& method,
             const grpc::ByteBuffer& request) {
    auto* call = new Call;  // the queue hands it back to Collect
    call->context.set_deadline(std::chrono::system_clock::now() + kDeadline);
    call->reader =
        grpc::GenericStub(channel).PrepareUnaryCall(&call->context, method, request, &queue_);
    call->reader->StartCall();
    call->reader->Finish(&call->reply, &call->status, call);
    ++in_flight_;
  }

  // Waits up to `seconds` for a call to end, and then records all that have.
  void Collect(double seconds, Generator::Report& report) {
    const auto until = std::chrono::system_clock::now() +
                       std::chrono::microseconds(static_cast<int64_t>(1e6 * seconds));
    void* tag = nullptr;
    bool ok = false;
    for (auto wait = until; queue_.AsyncNext(&tag, &ok, wait) == grpc::CompletionQueue::GOT_EVENT;
         wait = {}) {
      const std::unique_ptr<Call> call(static_cast<Call*>(tag));
      report.seconds_by_code[call->status.error_code()].push_back(SecondsSince(call->start));
      --in_flight_;
    }
  }

 private:
  struct Call {
    Clock::time_point start = Clock::now();
    grpc::ClientContext context;
    std::unique_ptr<grpc::ClientAsyncResponseReader<grpc::ByteBuffer>> reader;
    grpc::ByteBuffer reply;
    grpc::Status status;
  };

  grpc::CompletionQueue queue_;
  size_t in_flight_ = 0;
};

}  // namespace

Generator::Report Generator::ClosedLoop(size_t callers, double seconds) const {
  return Run(std::numeric_limits<double>::infinity(), callers, seconds);
}

Generator::Report Generator::OpenLoop(double calls_per_s, double seconds) const {
  return Run(calls_per_s, kMostInFlight, seconds);
}

Generator::Report Generator::Run(double calls_per_s, size_t most_in_flight, double seconds) const {
  const grpc::Slice bytes(request_);
  const grpc::ByteBuffer request(&bytes, 1);
  Calls calls;
  Report report{.seconds = seconds};
  const Clock::time_point start = Clock::now();
  const auto seconds_to_next = [&] {
    if (calls.in_flight() == most_in_flight) return seconds - SecondsSince(start);
    return static_cast<double>(report.sent) / calls_per_s - SecondsSince(start);
  };
  while (SecondsSince(start) < seconds) {
    // Behind its schedule it reads no reply until it can send no more, which is the harder case.
    while (calls.in_flight() < most_in_flight && seconds_to_next() <= 0) {
      calls.Start(channels_[report.sent++ % channels_.size()], method_, request);
    }
    report.most_in_flight = std::max(report.most_in_flight, calls.in_flight());
    calls.Collect(std::max(0.0, seconds_to_next()), report);
  }
  report.served_in_time = report.seconds_by_code[grpc::OK].size();
  while (calls.in_flight() > 0) calls.Collect(/*seconds=*/1, report);
  return report;
}

}  // namespace furrow
