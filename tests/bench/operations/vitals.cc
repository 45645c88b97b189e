#include "vitals.h"

#include <curl/curl.h>

#include "durations.h"
#include "server/threads/periodic.h"
#include "tests/support/program/replica.h"

namespace furrow {
namespace {

constexpr std::chrono::milliseconds kPause(200);

using Curl = std::unique_ptr<CURL, void (*)(CURL*)>;

absl::Status Fetch(const std::string& url, const std::string& expected,
                   const Curl& curl = {curl_easy_init(), curl_easy_cleanup}) {
  std::string body;
  const curl_write_callback append = [](char* bytes, size_t /*one*/, size_t count, void* into) {
    static_cast<std::string*>(into)->append(bytes, count);
    return count;
  };
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_PROXY, "");
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &body);
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT, Vitals::kTimeout.count());
  const CURLcode code = curl_easy_perform(curl.get());
  if (code != CURLE_OK) return absl::UnavailableError(curl_easy_strerror(code));
  return body == expected ? absl::OkStatus() : absl::UnavailableError("another answer");
}

// Not through gRPC, which would have this thread read the flood's replies while it waits.
absl::Status CheckHealth(const std::string& address, const std::string& ca_file) {
  // Each message follows a flag and its length, in five bytes.
  const std::string empty(5, '\0');
  const std::string serving("\0\0\0\0\2\x08\1", 7);
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
      curl_slist_append(curl_slist_append(nullptr, "content-type: application/grpc"),
                        "te: trailers"),
      curl_slist_free_all);
  const Curl curl(curl_easy_init(), curl_easy_cleanup);
  curl_easy_setopt(curl.get(), CURLOPT_CAINFO, ca_file.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl.get(), CURLOPT_POSTFIELDS, empty.data());
  curl_easy_setopt(curl.get(), CURLOPT_POSTFIELDSIZE, std::ssize(empty));
  return Fetch("https://" + address + "/grpc.health.v1.Health/Check", serving, curl);
}

std::jthread KeepProbing(Vitals::Probes& probes, const std::function<absl::Status()>& probe) {
  return Periodically(kPause, [&probes, probe] {
    const Clock::time_point start = Clock::now();
    probes.answers.Add(probe());
    probes.seconds.push_back(SecondsSince(start));
  });
}

}  // namespace

Vitals::Vitals(pid_t pid, const std::string& address, const std::string& ca_file,
               const std::string& metrics_address) {
  threads_.push_back(KeepProbing(grpc_health_, [=] { return CheckHealth(address, ca_file); }));
  threads_.push_back(KeepProbing(healthz_, [url = "http://" + metrics_address + "/healthz"] {
    return Fetch(url, "alive\n");
  }));
  threads_.push_back(Periodically(kPause, [this, pid] {
    resident_mib_.push_back(static_cast<double>(ProcNumber(pid, "status", "VmRSS:")) / 1024);
    most_threads_ = std::max(most_threads_, ProcNumber(pid, "status", "Threads:"));
  }));
}

}  // namespace furrow
