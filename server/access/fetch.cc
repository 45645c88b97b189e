#include "server/access/fetch.h"

#include <curl/curl.h>

#include <cstdlib>

#include "engine/data/late_library.h"
#include "engine/data/status_macros.h"
#include "server/access/address.h"
#include "server/access/owned.h"

namespace furrow {
namespace {

constexpr size_t kMostBodyBytes = size_t{1} << 20;

// Empty if the URL has none.
std::string UrlPart(CURLU* url, CURLUPart which) {
  char* part = nullptr;
  if (LOADED(curl_url_get)(url, which, &part, 0) != CURLUE_OK) return "";
  std::string text = part;
  LOADED(curl_free)(part);
  return text;
}

bool IsOnLoopback(CURLU* url) {
  const absl::StatusOr<Address> address = ParseAddress("", UrlPart(url, CURLUPART_HOST) + ":0");
  return address.ok() && address->IsLoopback();
}

// With libcurl's own parser, so that the host that is checked is the one that is called.
absl::StatusOr<Owned<CURLU>> ParseUrl(const std::string& text) {
  Owned<CURLU> url(LOADED(curl_url)(), LOADED(curl_url_cleanup));
  const CURLUcode code =
      LOADED(curl_url_set)(url.get(), CURLUPART_URL, text.c_str(), CURLU_DISALLOW_USER);
  if (code != CURLUE_OK) {
    return absl::InvalidArgumentError(
        Format("the URL is not valid: %s", LOADED(curl_url_strerror)(code)));
  }
  const std::string scheme = UrlPart(url.get(), CURLUPART_SCHEME);
  if (scheme == "https" || (scheme == "http" && IsOnLoopback(url.get()))) return url;
  return absl::InvalidArgumentError("the URL must be https; plain http is only for loopback");
}

// Taking fewer bytes than were offered ends the transfer.
size_t AppendToBody(char* bytes, size_t /*one*/, size_t count, void* into) {
  std::string& body = *static_cast<std::string*>(into);
  if (body.size() + count > kMostBodyBytes) return 0;
  body.append(bytes, count);
  return count;
}

// libcurl asks about once a second.
int IsStopped(void* stop, curl_off_t /*to_get*/, curl_off_t /*got*/, curl_off_t /*to_send*/,
              curl_off_t /*sent*/) {
  return static_cast<std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

}  // namespace

absl::StatusOr<std::string> FetchUrl(const std::string& url, std::chrono::milliseconds patience,
                                     std::stop_token stop) {
  static const absl::Status loaded = LoadLibrary(FURROW_LIBCURL);
  RETURN_IF_ERROR(loaded);
  ASSIGN_OR_RETURN(const Owned<CURLU> parsed, ParseUrl(url));
  std::string body;
  char error[CURL_ERROR_SIZE] = "";
  const Owned<CURL> curl(LOADED(curl_easy_init)(), LOADED(curl_easy_cleanup));
  const auto set = [&curl, set_option = LOADED(curl_easy_setopt)](CURLoption option, auto value) {
    set_option(curl.get(), option, value);
  };
  set(CURLOPT_CURLU, parsed.get());
  set(CURLOPT_USERAGENT, "furrow");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(patience.count()));
  set(CURLOPT_ERRORBUFFER, error);
  set(CURLOPT_WRITEFUNCTION, AppendToBody);
  set(CURLOPT_WRITEDATA, &body);
  set(CURLOPT_XFERINFOFUNCTION, IsStopped);
  set(CURLOPT_XFERINFODATA, &stop);
  set(CURLOPT_NOPROGRESS, 0L);
  // A proxy from the environment would carry plain HTTP off this machine.
  if (IsOnLoopback(parsed.get())) set(CURLOPT_PROXY, "");
  if (const char* trusted = std::getenv("SSL_CERT_FILE"); trusted != nullptr && *trusted != '\0') {
    set(CURLOPT_CAINFO, trusted);
    set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
  }

  const CURLcode code = LOADED(curl_easy_perform)(curl.get());
  if (code == CURLE_WRITE_ERROR) return absl::UnavailableError("the reply is over 1 MiB");
  if (code != CURLE_OK) {
    return absl::UnavailableError(*error != '\0' ? error : LOADED(curl_easy_strerror)(code));
  }
  long status = 0;
  LOADED(curl_easy_getinfo)(curl.get(), CURLINFO_RESPONSE_CODE, &status);
  if (status == 200) return body;
  return absl::UnavailableError(Format("the reply has HTTP status %d%s", status,
                                       status / 100 == 3 ? ", and no redirect is followed" : ""));
}

}  // namespace furrow
