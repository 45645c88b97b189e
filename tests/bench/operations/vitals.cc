#include "vitals.h"

#include <curl/curl.h>

#include "durations.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "server/threads/periodic.h"
#include "tests/support/program/replica.h"

namespace furrow {
namespace {

namespace health = grpc::health::v1;

constexpr std::chrono::milliseconds kPause(200);

absl::Status CheckHealth(const std::shared_ptr<grpc::Channel>& channel) {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + Vitals::kTimeout);
  health::HealthCheckResponse reply;
  RETURN_IF_ERROR(FromGrpc(health::Health::Stub(channel).Check(&context, {}, &reply)));
  if (reply.status() == health::HealthCheckResponse::SERVING) return absl::OkStatus();
  return absl::UnavailableError(reply.ShortDebugString());
}

absl::Status Get(const std::string& url) {
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  const curl_write_callback drop = [](char*, size_t, size_t count, void*) { return count; };
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_PROXY, "");
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, drop);
  curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT, Vitals::kTimeout.count());
  const CURLcode code = curl_easy_perform(curl.get());
  return code == CURLE_OK ? absl::OkStatus() : absl::UnavailableError(curl_easy_strerror(code));
}

std::jthread KeepProbing(Vitals::Probes& probes, const std::function<absl::Status()>& probe) {
  return Periodically(kPause, [&probes, probe] {
    const Clock::time_point start = Clock::now();
    probes.answers.Add(probe());
    probes.seconds.push_back(SecondsSince(start));
  });
}

}  // namespace

Vitals::Vitals(pid_t pid, const std::function<std::shared_ptr<grpc::Channel>()>& connect,
               const std::string& metrics_address) {
  threads_.push_back(KeepProbing(grpc_health_, [connect] { return CheckHealth(connect()); }));
  threads_.push_back(
      KeepProbing(healthz_, [url = "http://" + metrics_address + "/healthz"] { return Get(url); }));
  threads_.push_back(Periodically(kPause, [this, pid] {
    resident_mib_.push_back(static_cast<double>(ProcNumber(pid, "status", "VmRSS:")) / 1024);
    most_threads_ = std::max(most_threads_, ProcNumber(pid, "status", "Threads:"));
  }));
}

}  // namespace furrow
