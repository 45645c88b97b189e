#include "clients/cli/bridge/bridge.h"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <csignal>

#include "absl/cleanup/cleanup.h"
#include "clients/cli/bridge/bridge_counts.h"
#include "clients/cli/bridge/message_reader.h"
#include "clients/cli/bridge/set_aside.h"
#include "clients/cli/remote/fleet_connection.h"
#include "clients/cli/remote/patience.h"
#include "server/http/port/metrics_port.h"
#include "server/logging/log_queue.h"
#include "server/service/messages/limits.h"

namespace furrow {
namespace {

constexpr std::chrono::seconds kCountsPause(60);
constexpr std::chrono::seconds kBridgeLogPatience(2);

std::atomic<bool> bridge_stopping = false;

// A second signal ends the process at once, which loses nothing either.
void StopBridgeOnSignals() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { bridge_stopping = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

// The messages of one Take, on their way.
struct MessageBatch {
  std::vector<BrokerMessage> messages;
  std::vector<std::string> faults;  // by message; empty for one that was stored whole
  SampleMessages samples;           // that wait to be sent
  std::vector<size_t> sources;      // the message of each
};

class Bridge {
 public:
  Bridge(const Connection& connection, std::string fleet, MessageReader reader, SetAside set_aside,
         BridgeCounts& counts)
      : connection_(connection),
        fleet_(std::move(fleet)),
        reader_(std::move(reader)),
        set_aside_(std::move(set_aside)),
        counts_(counts) {}

  // CANCELLED if a signal came while it waited for the service.
  absl::Status Run(Broker& broker) {
    // A wrong name or token shows now, and not with the first message.
    RETURN_IF_ERROR(Ingest({}).status());
    while (!bridge_stopping) {
      ASSIGN_OR_RETURN(std::vector<BrokerMessage> messages, broker.Take());
      counts_.subscribed = broker.subscribed();
      if (!messages.empty()) {
        MessageBatch batch{.messages = std::move(messages)};
        RETURN_IF_ERROR(StoreSamples(batch));
        SetFaultsAside(batch);
        broker.Acknowledge();
      }
      LogCounts();
    }
    return absl::OkStatus();
  }

 private:
  using Clock = std::chrono::steady_clock;

  // For as long as the service is away or full, or a token that has worked is refused and its file
  // may get a new one. Meanwhile the broker keeps what comes.
  absl::StatusOr<v1::IngestSamplesResponse> Ingest(v1::IngestSamplesRequest request) {
    request.set_fleet(fleet_);
    v1::IngestSamplesResponse reply;
    for (int tries = 0;; ++tries) {
      absl::Status status = connection_.Call(&FleetStub::IngestSamples, request, &reply);
      counts_.service_up = status.ok();
      if (status.ok() && tries > 0) spdlog::info("the service takes samples again");
      admitted_ = admitted_ || status.ok();
      if (status.ok()) return reply;
      const bool awaits_token =
          absl::IsUnauthenticated(status) && admitted_ && connection_.has_renewable_token();
      const bool passing = MayPass(status) || absl::IsDeadlineExceeded(status) ||
                           absl::IsAborted(status) || absl::IsInternal(status) ||
                           absl::IsUnknown(status);
      if (!passing && !awaits_token) return status;
      if (tries % kMostReconnects == 0)
        spdlog::warn("{}; trying again", std::string(status.message()));
      PauseToReconnect(connection_);
      if (bridge_stopping) return absl::CancelledError("");
    }
  }

  // A reply lists only its first refusals, so the messages after those are sent again to learn
  // theirs.
  absl::Status Send(MessageBatch& batch, size_t first, size_t end) {
    for (bool again = false; first < end; again = true) {
      v1::IngestSamplesRequest request;
      request.mutable_samples()->Add(batch.samples.begin() + static_cast<int>(first),
                                     batch.samples.begin() + static_cast<int>(end));
      ASSIGN_OR_RETURN(const v1::IngestSamplesResponse reply, Ingest(std::move(request)));
      if (!again) counts_.samples += reply.samples_stored();
      size_t last = first;
      for (const v1::Problem& refusal : reply.refusals()) {
        last = std::min(end - 1, first + refusal.row());
        std::string& fault = batch.faults[batch.sources[last]];
        if (fault.empty()) fault = RefusalReason(refusal);
      }
      if (std::cmp_less_equal(reply.samples_refused(), reply.refusals_size())) break;
      first = std::ranges::upper_bound(batch.sources, batch.sources[last]) - batch.sources.begin();
    }
    return absl::OkStatus();
  }

  absl::Status StoreSamples(MessageBatch& batch) {
    batch.faults.resize(batch.messages.size());
    for (size_t index = 0; index < batch.messages.size(); ++index) {
      batch.faults[index] =
          std::string(reader_.Read(batch.messages[index], batch.samples).message());
      batch.sources.resize(batch.samples.size(), index);
      const size_t count = batch.sources.size();
      if (count < kMaxChunkSamples && index + 1 < batch.messages.size()) continue;
      for (size_t first = 0; first < count; first += kMaxChunkSamples) {
        RETURN_IF_ERROR(Send(batch, first, std::min(count, first + kMaxChunkSamples)));
      }
      batch.samples.Clear();
      batch.sources.clear();
    }
    return absl::OkStatus();
  }

  // A sender that has gone wrong would flood the log, so it tells of one message a minute.
  void SetFaultsAside(const MessageBatch& batch) {
    size_t faulty = 0;
    for (size_t index = 0; index < batch.messages.size(); ++index) {
      if (batch.faults[index].empty()) continue;
      set_aside_.Add(batch.messages[index], batch.faults[index]);
      ++faulty;
      if (std::exchange(told_of_fault_, true)) continue;
      spdlog::warn("a message on {} is set aside in {}: {}", Quoted(batch.messages[index].topic),
                   set_aside_.path(), batch.faults[index]);
    }
    const absl::Status kept = set_aside_.Flush();
    if (!kept.ok() && !std::exchange(told_of_drop_, true)) {
      spdlog::error("messages that cannot be read are dropped: {}", std::string(kept.message()));
    }
    (kept.ok() ? counts_.set_aside : counts_.dropped) += faulty;
    counts_.stored += batch.messages.size() - faulty;
  }

  void LogCounts() {
    if (Clock::now() < next_counts_) return;
    next_counts_ = Clock::now() + kCountsPause;
    told_of_fault_ = told_of_drop_ = false;
    const std::string summary = counts_.Summary();
    if (std::exchange(logged_counts_, summary) != summary) spdlog::info("{}", summary);
  }

  const Connection& connection_;
  std::string fleet_;
  MessageReader reader_;
  SetAside set_aside_;
  BridgeCounts& counts_;
  Clock::time_point next_counts_ = Clock::now() + kCountsPause;
  std::string logged_counts_;
  bool admitted_ = false;
  bool told_of_fault_ = false;
  bool told_of_drop_ = false;
};

// Null if it is off.
absl::StatusOr<std::unique_ptr<HttpPort>> OpenBridgeMetrics(const std::string& flag,
                                                            const BridgeCounts& counts) {
  if (flag == "off") return std::unique_ptr<HttpPort>();
  ASSIGN_OR_RETURN(Address address, ParseAddress("--metrics", flag));
  ASSIGN_OR_RETURN(
      std::unique_ptr<HttpPort> port,
      OpenMetricsPort(address,
                      {.scrape = [&counts] { return counts.Scrape(); },
                       .ready = [&counts] { return counts.subscribed && counts.service_up; }}));
  address.port = port->port();
  spdlog::info("metrics on http://{}/metrics with /healthz and /readyz", address.ToString());
  return port;
}

}  // namespace

absl::Status RunBridge(const BridgeFlags& flags, const ReadOptions& read,
                       const ManageFlags& common) {
  const std::string& fleet = common.subject;
  if (flags.machine_from == "key" && flags.kafka.empty()) {
    return absl::InvalidArgumentError("only Kafka's messages have a key; try --machine-from topic");
  }
  StopBridgeOnSignals();
  ASSIGN_OR_RETURN(MessageReader reader, MessageReader::Make(read, flags.machine_from));
  ASSIGN_OR_RETURN(SetAside set_aside, SetAside::At(flags.set_aside, fleet));
  ASSIGN_OR_RETURN(const Connection connection, Connection::Open(common.service));
  const bool watched = isatty(STDERR_FILENO) != 0;
  StartLogging(flags.log_format.value_or(watched ? LogFormat::kText : LogFormat::kJson), "info");
  const absl::Cleanup flush_log = [] { LogQueue::Get().Flush(kBridgeLogPatience); };
  ASSIGN_OR_RETURN(const std::unique_ptr<Broker> broker,
                   (flags.kafka.empty() ? OpenMqtt : OpenKafka)(flags, fleet));
  BridgeCounts counts;
  ASSIGN_OR_RETURN(const std::unique_ptr<HttpPort> metrics,
                   OpenBridgeMetrics(flags.metrics, counts));
  if (Server* server = connection.own_server()) server->AddFleetWorker();

  const absl::Status status =
      Bridge(connection, fleet, std::move(reader), std::move(set_aside), counts).Run(*broker);
  spdlog::info("stopped; {}", counts.Summary());
  return absl::IsCancelled(status) ? absl::OkStatus() : status;
}

}  // namespace furrow
