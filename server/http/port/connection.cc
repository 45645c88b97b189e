#include "server/http/port/connection.h"

// Boost 1.74 uses std::exchange without including it.
// clang-format off
#include <utility>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/buffer_body.hpp>
#include <boost/beast/http/status.hpp>
// clang-format on
#include <ctime>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/http/port/gzip.h"
#include "server/http/routes/errors.h"

namespace furrow {
namespace {

namespace http = boost::beast::http;

constexpr size_t kBlockBytes = size_t{64} << 10;
constexpr size_t kMostHeadBytes = size_t{16} << 10;
// A socket that is closed with bytes unread is reset, and the caller may lose the response.
constexpr std::chrono::seconds kLingerTime(2);

absl::Status TooLarge(size_t most_bytes) {
  return WithHttpStatus(
      absl::ResourceExhaustedError(Format("the request is over %d MiB", most_bytes >> 20)), 413);
}

absl::Status NoRoomForBody() {
  return absl::ResourceExhaustedError("too many large requests are in progress; try again");
}

absl::Status Unreadable(const boost::beast::error_code& error) {
  if (error == http::error::header_limit) {
    return WithHttpStatus(absl::InvalidArgumentError(Format(
                              "the URL and the headers take over %d KiB", kMostHeadBytes >> 10)),
                          431);
  }
  return absl::InvalidArgumentError("the request is not valid HTTP/1.1: " + error.message());
}

// A smaller reply fits the first packets that TCP may send (RFC 6928), and gains nothing.
constexpr size_t kLeastGzipBytes = size_t{8} << 10;

bool IsText(std::string_view type) {
  return type != "text/event-stream" &&
         (type.starts_with("text/") || type.starts_with("application/json"));
}

// RFC 9110, section 5.6.7.
const std::string& HttpDate() {
  thread_local std::pair<time_t, std::string> last;
  if (const time_t now = std::time(nullptr); now != last.first) {
    last = {now, absl::FormatTime("%a, %d %b %Y %H:%M:%S GMT", absl::FromTimeT(now),
                                  absl::UTCTimeZone())};
  }
  return last.second;
}

// Beast parses the requests. The reading is ours, so that each wait has its deadline.
class Connection final : public HttpExchange {
 public:
  Connection(Accepted& accepted, const HttpOptions& options, const std::function<bool()>& may_stay)
      : accepted_(accepted), options_(options), may_stay_(may_stay) {}

  // Returns whether another request may follow.
  bool ServeOne(const std::function<void(HttpExchange&)>& answer) {
    parser_.emplace();
    request_ = {};
    memory_ = nullptr;
    gzip_.reset();
    stays_ = ended_ = false;
    Wait(options_.idle_time, /*idle=*/true);
    if (unparsed_.empty() && !ReadMore()) return false;
    const absl::Status head = ReadHead();
    accepted_.connections.EndWait(accepted_.place);
    request_.fault = head;
    answer(*this);
    accepted_.connections.FreeRoom(accepted_.place);
    if (ended_ && !stays_) Linger();
    return ended_ && stays_;
  }

  const HttpRequest& request() const override { return request_; }

  void ChargeTo(Resource& memory, std::string_view owner) override {
    memory_ = &memory;
    owner_ = owner;
  }

  absl::StatusOr<std::string> ReadBody(size_t most_bytes) override {
    ASSIGN_OR_RETURN(std::string body, ReadSentBody(most_bytes));
    if (body.empty() || !HeaderIs("content-encoding", "gzip")) return body;
    return Gunzip(body, kBlockBytes, [&, held = kBlockBytes](size_t bytes) mutable {
      if (bytes > most_bytes) return TooLarge(most_bytes);
      if (bytes <= held) return absl::OkStatus();
      held += kBlockBytes;
      return TakeRoom(kBlockBytes) ? absl::OkStatus() : NoRoomForBody();
    });
  }

  absl::StatusOr<std::string> ReadSentBody(size_t most_bytes) {
    const uint64_t stated = parser_->content_length().value_or(0);
    if (stated > most_bytes) return TooLarge(most_bytes);
    if (!parser_->is_done() && HeaderIs("expect", "100-continue")) {
      Write("HTTP/1.1 100 Continue\r\n\r\n");
    }
    std::string body;
    while (!parser_->is_done()) {
      const size_t held = body.size();
      if (held > 0 && !TakeRoom(kBlockBytes)) return NoRoomForBody();
      if (held > 0) body.reserve(stated);
      body.resize(held + (stated > 0 ? std::min(kBlockBytes, stated - held) : kBlockBytes));
      ASSIGN_OR_RETURN(const size_t count, ReadBlock(std::span(body).subspan(held)));
      body.resize(held + count);
      if (body.size() > most_bytes) return TooLarge(most_bytes);
    }
    return body;
  }

  bool TakeRoom(size_t bytes) override {
    return bytes < kBlockBytes || memory_ == nullptr ||
           accepted_.connections.TakeRoom(accepted_.place, *memory_, owner_, bytes);
  }

  void Send(const HttpResponse& response) override {
    if (response.body.size() >= kLeastGzipBytes) ChooseCoding(response);
    const std::string zipped = gzip_ ? gzip_->Add(response.body, /*last=*/true) : "";
    std::string_view body = gzip_ ? zipped : response.body;
    std::string head = HeadOf(response, body.size());
    if (WantsOnlyHead()) body = {};
    // One packet, for a small response.
    if (body.size() < kBlockBytes) head += std::exchange(body, {});
    ended_ = Write(head) && Write(body);
  }

  bool Begin(const HttpResponse& head) override {
    ChooseCoding(head);
    const bool written = Write(HeadOf(head, std::nullopt));
    ended_ = written && WantsOnlyHead();
    return written && !ended_;
  }

  bool SendPart(std::string_view bytes) override {
    if (WantsOnlyHead()) return false;
    return gzip_ ? WritePart(gzip_->Add(bytes, /*last=*/false)) : WritePart(bytes);
  }

  void End() override {
    ended_ = (!gzip_ || WritePart(gzip_->Add("", /*last=*/true))) &&
             (!knows_chunks_ || Write("0\r\n\r\n"));
  }

  bool HasHungUp() const override { return accepted_.socket.HasHungUp(); }
  void Drop() override { accepted_.connections.Drop(accepted_.place); }

 private:
  bool WantsOnlyHead() const { return request_.verb == "HEAD"; }

  bool HeaderIs(std::string_view name, const char* word) const {
    const std::string_view value = request_.Header(name);
    return absl::EqualsIgnoreCase({value.data(), value.size()}, word);
  }

  void ChooseCoding(const HttpResponse& response) {
    if (IsText(response.content_type) && AcceptsGzip(request_.Header("accept-encoding")))
      gzip_.emplace();
  }

  bool WritePart(std::string_view bytes) {
    if (!knows_chunks_ || bytes.empty()) return Write(bytes);
    return Write(Format("%x\r\n%s\r\n", bytes.size(), bytes));
  }

  void Wait(std::chrono::milliseconds most, bool idle = false) {
    accepted_.connections.BeginWait(accepted_.place, most, idle);
  }

  bool ReadMore() {
    std::array<char, kMostHeadBytes> bytes;
    const size_t count = accepted_.socket.ReadSome(bytes);
    unparsed_.append(bytes.data(), count);
    return count > 0;
  }

  // Gives the parser what has come, and waits if that is too little.
  absl::Status Parse() {
    boost::beast::error_code error = http::error::need_more;
    if (!unparsed_.empty()) unparsed_.erase(0, parser_->put(boost::asio::buffer(unparsed_), error));
    if (!error || error == http::error::need_buffer) return absl::OkStatus();
    if (error != http::error::need_more) return Unreadable(error);
    // Beast bounds neither a chunk's first line nor the trailers.
    if (unparsed_.size() > kMostHeadBytes) return Unreadable(http::error::header_limit);
    if (ReadMore()) return absl::OkStatus();
    return absl::InvalidArgumentError("the request broke off or stalled, so nothing was done");
  }

  absl::Status ReadHead() {
    parser_->header_limit(kMostHeadBytes);
    parser_->body_limit(UINT64_MAX);  // ReadBody has the route's
    Wait(options_.head_time);
    while (!parser_->is_header_done()) RETURN_IF_ERROR(Parse());
    const auto& head = parser_->get();
    knows_chunks_ = head.version() >= 11;
    request_ = {.verb = std::string(head.method_string()),
                .target = std::string(head.target()),
                .has_body = !parser_->is_done(),
                .over_tls = accepted_.socket.has_tls(),
                .caller = accepted_.caller,
                .certified_name = certified_name_};
    for (const auto& field : head) {
      std::string& value =
          request_.headers[absl::AsciiStrToLower(std::string(field.name_string()))];
      value.append(value.empty() ? "" : ",").append(field.value().data(), field.value().size());
    }
    return CheckCodings();
  }

  // A proxy in front might see another end of such a body than we do.
  absl::Status CheckCodings() {
    const auto is = [this](std::string_view header, const char* allowed) {
      return !request_.headers.contains(header) || HeaderIs(header, allowed);
    };
    if (is("transfer-encoding", "chunked") && (is("content-encoding", "identity") || is("content-encoding", "gzip"))) {
      return absl::OkStatus();
    }
    parser_.emplace();  // so that the connection ends
    return WithHttpStatus(absl::InvalidArgumentError("a body may be compressed only by Content-Encoding: gzip"),
                          415);
  }

  absl::StatusOr<size_t> ReadBlock(std::span<char> into) {
    auto& room = parser_->get().body();
    room.data = into.data();
    room.size = into.size();
    parser_->eager(true);  // many small chunks in one step
    Wait(options_.block_time);
    absl::Status status;
    while (status.ok() && room.size > 0 && !parser_->is_done()) status = Parse();
    accepted_.connections.EndWait(accepted_.place);
    RETURN_IF_ERROR(status);
    return into.size() - room.size;
  }

  // With no length, the body comes in parts.
  std::string HeadOf(const HttpResponse& response, std::optional<size_t> length) {
    constexpr size_t kUsualBytes = 2048;  // with a small body
    stays_ = parser_->is_done() && parser_->keep_alive() && knows_chunks_ && may_stay_();
    std::string head;
    head.reserve(kUsualBytes);
    const auto reason = http::obsolete_reason(http::int_to_status(response.status));
    absl::StrAppend(&head, "HTTP/1.1 ", response.status, " ",
                    absl::string_view(reason.data(), reason.size()), "\r\n");
    const auto add = [&head](std::string_view name, std::string_view value) {
      head.append(name).append(": ").append(value).append("\r\n");
    };
    if (!response.content_type.empty()) add("Content-Type", response.content_type);
    add("Date", HttpDate());
    head += "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nCross-Origin-Resource-Policy: same-origin\r\n";
    for (const auto& [name, value] : response.headers) add(name, value);
    if (gzip_) head += "Content-Encoding: gzip\r\nVary: Accept-Encoding\r\n";
    if (!stays_) add("Connection", "close");
    if (length) add("Content-Length", std::to_string(*length));
    if (!length && knows_chunks_) add("Transfer-Encoding", "chunked");
    head += "\r\n";
    return head;
  }

  bool Write(std::string_view bytes) {
    bool written = true;
    for (size_t at = 0; written && at < bytes.size(); at += kBlockBytes) {
      Wait(options_.block_time);
      written = accepted_.socket.Write(bytes.substr(at, kBlockBytes));
    }
    accepted_.connections.EndWait(accepted_.place);
    return written;
  }

  void Linger() {
    Wait(kLingerTime);
    accepted_.socket.EndWriting();
    while (!parser_->is_done() && ReadMore()) unparsed_.clear();
  }

  Accepted& accepted_;
  const HttpOptions& options_;
  const std::function<bool()>& may_stay_;
  std::string unparsed_;
  std::optional<http::request_parser<http::buffer_body>> parser_;
  HttpRequest request_;
  Resource* memory_ = nullptr;
  std::string owner_;
  std::optional<GzipWriter> gzip_;  // for the response
  std::string certified_name_ = accepted_.socket.CertifiedName();
  bool knows_chunks_ = true;  // an HTTP/1.0 caller does not
  bool stays_ = false;
  bool ended_ = false;  // the response is out, whole
};

}  // namespace

void ServeConnection(Accepted& accepted, const HttpOptions& options,
                     const std::function<void(HttpExchange&)>& answer,
                     const std::function<bool()>& may_stay) {
  Connection connection(accepted, options, may_stay);
  while (connection.ServeOne(answer)) {
  }
}

}  // namespace furrow
